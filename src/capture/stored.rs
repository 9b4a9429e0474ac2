//! Which raw files may hold a message, known from their markers alone.

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::Host;
use crate::Result;
use crate::store::raw::{self, DayFile, Message};
use crate::store::root::Root;
use crate::store::{files, forgotten};

/// A message's identity. Short, since an import keeps one for each of millions of messages.
pub(super) type Key = [u8; 12];

/// Which files may hold a message. A new conversation may repeat any day's, and parsing is slow.
pub(super) struct Whereabouts {
    parts: Vec<DayFile>,
    /// Each message's [`hint`] with the number of its file, sorted.
    hints: Vec<(u64, u32)>,
}

impl Whereabouts {
    /// A file that can't be read stops the scan: taking it for empty would store its messages twice.
    pub fn read(root: &Root, parts: Vec<DayFile>) -> Result<Self> {
        let mut hints = Vec::new();
        for (number, part) in (0..).zip(&parts) {
            let text =
                files::read(&root.join(&part.path))?.map(|file| file.text).unwrap_or_default();
            hints.extend(raw::markers(&text).filter_map(|marker| {
                let [host, conversation, id] =
                    ["host", "conversation", "id"].map(|key| marker.value(key));
                Some((hint(&host?, &conversation?, &id?), number))
            }));
        }
        hints.sort_unstable();
        Ok(Self { parts, hints })
    }

    pub fn of(&self, message: &Message) -> impl Iterator<Item = &DayFile> {
        let wanted = hint(&message.host, &message.conversation, &message.id);
        let from = &self.hints[self.hints.partition_point(|(hint, _)| *hint < wanted)..];
        let same = from.iter().take_while(move |(hint, _)| *hint == wanted);
        same.map(|(_, number)| &self.parts[*number as usize])
    }
}

/// What makes two messages the same. Hosts copy history into resumed and forked conversations.
pub(super) fn key(message: &Message) -> Key {
    let whole = if message.id.len() >= forgotten::UNIQUE_ID_LENGTH {
        super::digest([&message.id])
    } else if message.host == Host::ClaudeCode.name() {
        super::digest([&message.id, &message.time.to_string()])
    } else {
        super::digest([&message.conversation, &message.id])
    };
    std::array::from_fn(|at| whole.to_le_bytes()[at])
}

/// A quick hash that is equal for any two messages with the same [`key`].
fn hint(host: &str, conversation: &str, id: &str) -> u64 {
    let goes_by_id = id.len() >= forgotten::UNIQUE_ID_LENGTH || host == Host::ClaudeCode.name();
    xxh3_64_with_seed(id.as_bytes(), if goes_by_id { 0 } else { xxh3_64(conversation.as_bytes()) })
}
