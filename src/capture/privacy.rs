//! Follows what the owner asked to be kept private or off the record, from one message to the next.

use std::collections::VecDeque;

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::clean::push_bounded;
use crate::store::raw::Message;
use crate::text::discretion::{Discretion, Earlier, Echoes, Later, PrivacyRequest, split_private};

/// A chat channel is one endless conversation to its host. After this much silence it is over.
const SILENCE: SignedDuration = SignedDuration::from_hours(6);

/// The owner's requests for privacy, as remembered between scans. It holds no text.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct PrivacyState {
    /// How the replies of this exchange may be kept.
    replies: Discretion,
    /// How the coming exchanges may be kept, and for how long that holds.
    coming: (Discretion, Later),
    /// The IDs of this exchange's messages, which the next exchange may take back.
    exchange: Vec<String>,
    /// The times of the first and the latest message since the last silence.
    sitting: Option<(Timestamp, Timestamp)>,
    /// The position of the owner's last message.
    pub opened_at: Option<u64>,
    /// The positions of the records with hidden words, which are read again to recognise echoes.
    pub hidden_at: VecDeque<(u64, Discretion)>,
}

/// Messages that were kept, and that the owner then asked to be private or off the record.
#[derive(Debug, Clone)]
pub(crate) struct Withdrawal {
    pub discretion: Discretion,
    pub conversation: String,
    /// The messages lie within these times.
    pub during: (Timestamp, Timestamp),
    /// The messages' IDs. `None` means every message within those times.
    ids: Option<Vec<String>>,
}

impl Withdrawal {
    pub(super) fn of(message: &Message) -> Self {
        Self {
            discretion: Discretion::Unrecorded,
            conversation: message.conversation.clone(),
            during: (message.time, message.time),
            ids: Some(vec![message.id.clone()]),
        }
    }

    /// Withdraws all of a conversation's messages within those times.
    pub(super) fn within(conversation: &str, during: (Timestamp, Timestamp)) -> Self {
        Self {
            discretion: Discretion::Unrecorded,
            conversation: conversation.into(),
            during,
            ids: None,
        }
    }

    /// Adds another message of the same conversation.
    pub(super) fn add(&mut self, message: &Message) {
        self.during = (self.during.0.min(message.time), self.during.1.max(message.time));
        self.ids.iter_mut().for_each(|ids| ids.push(message.id.clone()));
    }

    /// Returns whether a message may be kept, and marks it private if the withdrawal covers it.
    pub(super) fn spares(&self, message: &mut Message) -> bool {
        let is_covered = self.covers(message);
        message.private |= is_covered;
        !is_covered || self.discretion == Discretion::Private
    }

    pub fn covers(&self, message: &Message) -> bool {
        message.conversation == self.conversation
            && self.ids.as_ref().map_or_else(
                || (self.during.0..=self.during.1).contains(&message.time),
                |ids| ids.contains(&message.id),
            )
    }
}

/// A message of the owner's, as it arrives.
pub(super) struct Heard<'a> {
    pub text: &'a str,
    pub conversation: &'a str,
    pub time: Timestamp,
    pub position: u64,
    /// Whether the text is someone else's, in which case no request in it counts.
    pub forwarded: bool,
    /// The text of the owner's message before it.
    pub previous: &'a str,
}

impl PrivacyState {
    /// How the owner's message may be kept, and what it takes back.
    pub fn hear(&mut self, heard: &Heard, echoes: &mut Echoes) -> (Discretion, Option<Withdrawal>) {
        let tagged = split_private(heard.text);
        let open = tagged.as_ref().map_or(heard.text, |(open, _)| open);
        let mut request =
            if heard.forwarded { PrivacyRequest::default() } else { PrivacyRequest::in_text(open) };
        let opened_at = self.opened_at.replace(heard.position);
        match opened_at.filter(|_| request.earlier != Earlier::Nothing) {
            Some(position) => {
                push_bounded(&mut self.hidden_at, (position, request.discretion));
                learn(echoes, heard.previous, request.discretion);
            }
            // With nothing before it, a bare request is about what comes next.
            None if request.earlier == Earlier::Exchange && request.matter.is_empty() => {
                request.later = Later::Exchange;
            }
            None => {}
        }
        let ids = std::mem::take(&mut self.exchange);
        let withdrawal =
            self.sitting.filter(|_| request.earlier != Earlier::Nothing).map(|during| Withdrawal {
                discretion: request.discretion,
                conversation: heard.conversation.into(),
                during,
                ids: (request.earlier == Earlier::Exchange).then_some(ids),
            });
        let is_over =
            self.sitting.is_some_and(|(_, last)| heard.time.duration_since(last) > SILENCE);
        if request.resumes || is_over && self.coming.1 != Later::UntilEnded {
            self.coming = Default::default();
        }
        let start = self.sitting.filter(|_| !is_over).map_or(heard.time, |(start, _)| start);
        self.sitting = Some((start, heard.time));

        let discretion = request.discretion.max(self.coming.0);
        if self.coming.1 == Later::Exchange {
            self.coming = Default::default();
        }
        if request.later != Later::Nothing && self.coming.1 != Later::UntilEnded {
            self.coming = (discretion, request.later);
        }
        // A reply can give away what was in the tags without using its words.
        self.replies = if tagged.is_some() { Discretion::Unrecorded } else { discretion };
        if learn(echoes, heard.text, discretion) {
            push_bounded(&mut self.hidden_at, (heard.position, discretion));
        }
        (discretion, withdrawal)
    }

    /// How a reply may be kept, and its text less any line that echoes what is off the record.
    pub fn answer(&self, text: &str, echoes: &Echoes) -> (Discretion, String) {
        let mut discretion = self.replies;
        let kept = text.split_inclusive('\n').filter(|line| match echoes.in_text(line) {
            Discretion::Unrecorded => false,
            echoed => {
                discretion = discretion.max(echoed);
                true
            }
        });
        let kept = kept.collect();
        (discretion, kept)
    }

    /// Takes this exchange off the record: what was kept of it, and the replies to come.
    pub fn strike(&mut self, conversation: &str) -> Option<Withdrawal> {
        self.replies = Discretion::Unrecorded;
        let ids = std::mem::take(&mut self.exchange);
        Some(Withdrawal {
            discretion: Discretion::Unrecorded,
            conversation: conversation.into(),
            during: self.sitting.filter(|_| !ids.is_empty())?,
            ids: Some(ids),
        })
    }

    /// Makes the rest of the exchange private.
    pub fn turn_private(&mut self) {
        self.replies = self.replies.max(Discretion::Private);
    }

    pub fn note_kept(&mut self, id: &str, time: Timestamp) {
        self.exchange.push(id.into());
        let start = self.sitting.map_or(time, |(start, _)| start);
        self.sitting = Some((start, time));
    }

    /// The conversation starts afresh, and the assistant no longer knows what was said.
    pub fn reset(&mut self) {
        let coming = Some(self.coming).filter(|(_, later)| *later == Later::UntilEnded);
        *self = Self { coming: coming.unwrap_or_default(), ..Self::default() };
    }
}

/// Teaches `echoes` the hidden words of an owner's message that was kept with `discretion`. Returns
/// whether the message hid any words, or brought any into the open.
pub(super) fn learn(echoes: &mut Echoes, text: &str, discretion: Discretion) -> bool {
    let (open, hidden) = split_private(text).unwrap_or_else(|| (text.into(), String::new()));
    let is_open = discretion == Discretion::Open;
    let released = is_open && echoes.release(&open);
    if !is_open {
        echoes.learn(&PrivacyRequest::in_text(&open).matter, discretion);
    }
    echoes.learn(&hidden, Discretion::Unrecorded);
    released || !is_open || !hidden.is_empty()
}
