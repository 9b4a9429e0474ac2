//! What ranking knows of a passage without reading it, worked out once when it is indexed.

use crate::search::query::Party;

/// A passage's traits, which pack into one number in the index.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Traits {
    /// The length of the passage's line, which is what reading it costs.
    pub bytes: u16,
    /// Out of 255: how little of its wording the passages around it share.
    pub novelty: u8,
    /// From -127 if it speaks of "you" to 127 if it speaks of "I".
    pub person: i8,
    pub party: Option<Party>,
    pub is_labelled: bool,
    pub ends_in_question: bool,
    pub has_name: bool,
    /// It says "now", "moved" or 改到.
    pub tells_change: bool,
    /// It was written down on purpose: it is neither talk nor a guess.
    pub is_kept: bool,
    pub is_preference: bool,
    /// It opens with a pronoun, which the passage before it explains.
    pub leans_back: bool,
}

impl Traits {
    /// Whether it is somebody's turn in a conversation.
    pub fn is_turn(self) -> bool {
        self.is_labelled || self.party.is_some()
    }

    pub fn pack(self) -> u64 {
        let flags = [
            self.party == Some(Party::Owner),
            self.party == Some(Party::Assistant),
            self.is_labelled,
            self.ends_in_question,
            self.has_name,
            self.tells_change,
            self.is_kept,
            self.is_preference,
            self.leans_back,
        ];
        let flags = flags.iter().rev().fold(0, |bits, &flag| bits << 1 | u64::from(flag));
        let [low, high] = self.bytes.to_le_bytes();
        let numbers = u32::from_le_bytes([low, high, self.novelty, self.person.cast_unsigned()]);
        flags << u32::BITS | u64::from(numbers)
    }

    pub fn unpack(packed: u64) -> Self {
        let [low, high, novelty, person, ..] = packed.to_le_bytes();
        let flag = |place: u32| packed >> (u32::BITS + place) & 1 == 1;
        Self {
            bytes: u16::from_le_bytes([low, high]),
            novelty,
            person: person.cast_signed(),
            party: flag(0).then_some(Party::Owner).or(flag(1).then_some(Party::Assistant)),
            is_labelled: flag(2),
            ends_in_question: flag(3),
            has_name: flag(4),
            tells_change: flag(5),
            is_kept: flag(6),
            is_preference: flag(7),
            leans_back: flag(8),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn packing_loses_nothing() {
        let one = Traits {
            bytes: 4001,
            novelty: 200,
            person: -90,
            party: Some(Party::Assistant),
            is_kept: true,
            leans_back: true,
            ..Traits::default()
        };
        let other = Traits {
            party: Some(Party::Owner),
            is_labelled: true,
            ends_in_question: true,
            has_name: true,
            tells_change: true,
            is_preference: true,
            ..Traits::default()
        };
        for traits in [one, other] {
            assert_eq!(Traits::unpack(traits.pack()), traits);
        }
    }
}
