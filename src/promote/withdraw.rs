//! Taking back what the judge made of some messages, unless the owner has touched it since.

use jiff::civil::Date;

use super::Promoter;
use crate::Result;
use crate::store::decisions::Act;
use crate::store::item::{Item, Status};
use crate::store::raw::Message;
use crate::store::source::Source;

impl Promoter<'_> {
    /// Readies messages that a stand-in judged for a model's verdict. The stand-in's guesses go,
    /// and what is sure stays. A message whose memory the owner has changed is not judged again.
    pub fn second_opinion(&mut self, messages: &[Message], day: Date) -> Result<()> {
        for (id, memory) in self.untouched_from(messages, day)? {
            if memory.is_guess() {
                self.withdraw(memory, messages)?;
            }
            self.claims.release(&id);
        }
        Ok(())
    }

    /// For a message that its writer took back after it had been judged.
    pub fn take_back(&mut self, message: &Message, day: Date) -> Result<()> {
        let messages = std::slice::from_ref(message);
        for (_, memory) in self.untouched_from(messages, day)? {
            self.withdraw(memory, messages)?;
        }
        Ok(())
    }

    /// The untouched memories from these messages, each with the ID that it was made under. That is
    /// an entry's ID if the memory has since become an item.
    fn untouched_from(&mut self, messages: &[Message], day: Date) -> Result<Vec<(String, Item)>> {
        self.known.read_logs(day);
        self.claims.read_all(self.reviser.root)?;
        let sources = messages.iter().map(|message| Source::from(message.citation()));
        let ids = sources.flat_map(|source| self.claims.on(&source));
        let is_untouched = |memory: &&Item| {
            !memory.corrected && !self.claims.is_revised(&memory.id) && !memory.is_kept()
        };
        Ok(ids
            .filter_map(|id| {
                Some((id.to_string(), self.known.home(id).filter(is_untouched)?.clone()))
            })
            .collect())
    }

    /// Drops a memory, unless messages other than these said it too.
    fn withdraw(&mut self, memory: Item, messages: &[Message]) -> Result<()> {
        let is_theirs = |cite: &String| messages.iter().any(|message| message.citation() == *cite);
        let holds = self.known.get(&memory.id).is_some_and(|known| known.status == Status::Active);
        if holds && memory.cites.iter().all(is_theirs) {
            for revived in self.reviser.drop(&memory, Act::Withdrawn)? {
                self.known.put(revived);
            }
            self.settled.push(memory.id.clone());
            self.known.put(Item {
                status: Status::Archived,
                sources: Vec::new(),
                text: String::new(),
                ..memory
            });
        }
        Ok(())
    }
}
