//! How many requests each token has made in its current minute.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

const MINUTE: Duration = Duration::from_secs(60);

pub struct Rate {
    limit: u32,
    /// When each token's minute began, and its count. A stranger adds no entry, and uses up nobody's.
    minutes: Mutex<HashMap<String, (Instant, u32)>>,
}

impl Rate {
    pub fn per_minute(limit: u32) -> Self {
        Self { limit, minutes: Mutex::default() }
    }

    /// Counts a request. An error says how long the token has to wait.
    pub fn admit(&self, token: &str, now: Instant) -> Result<(), Duration> {
        let mut minutes = self.minutes.lock().unwrap_or_else(PoisonError::into_inner);
        minutes.retain(|_, (start, _)| now - *start < MINUTE);
        let (start, count) = minutes.entry(token.into()).or_insert((now, 0));
        if *count >= self.limit {
            return Err(MINUTE - (now - *start));
        }
        *count += 1;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_token_is_let_in_again_when_its_minute_is_over() {
        let (rate, start) = (Rate::per_minute(2), Instant::now());
        let at = |seconds| rate.admit("laptop", start + Duration::from_secs(seconds));
        assert_eq!(
            [at(0), at(1), at(45), at(60)],
            [Ok(()), Ok(()), Err(Duration::from_secs(15)), Ok(())]
        );
    }
}
