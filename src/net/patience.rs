//! Waiting for a server that is busy, and giving up on one that stays so.

use std::time::Duration;

use jiff::fmt::rfc2822::DateTimeParser;
use jiff::{SignedDuration, Timestamp};
use ureq::http::{HeaderMap, StatusCode};

/// Hugging Face counts requests in windows of five minutes.
const LONGEST_WAIT: Duration = Duration::from_secs(300);
/// The waits, in seconds. The first list outlasts a quota that is counted by the minute.
const AFTER_RATE_LIMITS: [u64; 7] = [1, 2, 4, 8, 16, 16, 16];
const AFTER_FAULTS: [u64; 4] = [0, 1, 2, 4];

/// A failure that may pass.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Setback {
    is_rate_limit: bool,
    /// How long the server asked to be left alone.
    asked: Option<Duration>,
}

impl Setback {
    /// The setback that a response means. `None` if asking again would get the same answer.
    pub fn of(status: StatusCode, headers: &HeaderMap) -> Option<Self> {
        let header = |name: &str| headers.get(name)?.to_str().ok();
        let sent = header("date").and_then(|date| DateTimeParser::new().parse_timestamp(date).ok());
        let is_rate_limit = status == StatusCode::TOO_MANY_REQUESTS;
        // Hugging Face says when its window ends as `RateLimit: "resolvers";r=0;t=71`.
        let window = header("ratelimit")
            .filter(|_| is_rate_limit)
            .and_then(|limit| limit.split(';').find_map(|part| part.trim().strip_prefix("t=")));
        let asked = header("retry-after").or(window).and_then(|wait| retry_after(wait, sent));
        let asked = asked.map(|wait| wait.try_into().unwrap_or_default());
        matches!(status.as_u16(), 408 | 429 | 500 | 502..=504)
            .then_some(Self { is_rate_limit, asked })
    }
}

/// Counts the setbacks of one request.
#[derive(Default)]
pub(crate) struct Patience(usize);

impl Patience {
    /// How long to wait before the next try, or `None` if it is time to give up.
    pub fn after(&mut self, setback: Setback) -> Option<Duration> {
        let waits: &[u64] = if setback.is_rate_limit { &AFTER_RATE_LIMITS } else { &AFTER_FAULTS };
        let own = Duration::from_secs(*waits.get(self.0)?);
        self.0 += 1;
        Some(setback.asked.unwrap_or(own)).filter(|wait| *wait <= LONGEST_WAIT)
    }
}

/// `Retry-After` is a number of seconds, or a date.
pub(crate) fn retry_after(header: &str, now: Option<Timestamp>) -> Option<SignedDuration> {
    match header.trim().parse() {
        Ok(seconds) => SignedDuration::try_from_secs_f64(seconds).ok(),
        Err(_) => Some(DateTimeParser::new().parse_timestamp(header).ok()?.duration_since(now?)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn waits(status: u16, headers: &[(&'static str, &str)]) -> Vec<u64> {
        let headers =
            headers.iter().map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap()));
        let setback = Setback::of(status.try_into().unwrap(), &headers.collect());
        let mut patience = Patience::default();
        std::iter::from_fn(|| patience.after(setback?)).map(|wait| wait.as_secs()).collect()
    }

    #[test]
    fn a_server_is_waited_for_as_long_as_it_asks_within_reason() {
        assert_eq!(waits(429, &[]).iter().sum::<u64>(), 63);
        assert_eq!(waits(429, &[("ratelimit", "\"resolvers\";r=0;t=71")])[0], 71);
        let sent = ("date", "Wed, 04 Mar 2026 09:00:00 GMT");
        assert_eq!(waits(503, &[sent, ("retry-after", "Wed, 04 Mar 2026 09:00:30 GMT")]), [30; 4]);
        assert_eq!(waits(429, &[("retry-after", "3600")]), [0; 0]);
        assert_eq!(waits(404, &[]), [0; 0]);
    }
}
