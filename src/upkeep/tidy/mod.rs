//! Having a model look over the memories that changed, for near copies, conflicts and what has lapsed.

mod changes;

use std::collections::BTreeMap;

use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

pub(crate) use changes::apply;

use crate::Result;
use crate::hash::short_hash;
use crate::llm::sight::{self, Sight};
use crate::llm::{self, Model, Purpose, Question, Request};
use crate::promote::Known;
use crate::store::item::{Item, Kind};
use crate::store::root::Root;
use crate::store::state::State;

const SYSTEM: &str = include_str!("instructions.txt");
const MOST_MEMORIES: usize = 150;
/// How many of its closest memories are shown with a memory that changed.
const NEIGHBOURS: usize = 4;

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Tidied {
    /// Whether a tick has left the tidying for the host's model.
    pub is_owed: bool,
    /// By ID: each memory's mark when a model last looked at it, and the day.
    seen: BTreeMap<String, (String, Date)>,
    /// The marks of the memories that a model is looking at now.
    shown: BTreeMap<String, String>,
}

impl State for Tidied {
    const FILE: &str = "tidied.json";
}

/// A short hash that shows whether a memory has changed. It is too short to give the text away.
fn mark(memory: &Item) -> String {
    let text = memory.summary();
    format!("{}{}{}", u8::from(memory.is_guess()), text.len() % 10, &short_hash(&text)[..2])
}

impl Tidied {
    /// The memories to show: those that changed, newest first, each with its neighbours. Any room
    /// that is left goes to those that have gone longest unseen, since they may have lapsed.
    /// Empty if nothing has changed.
    pub fn choose(&mut self, known: &Known, root: &Root, model: &Model, today: Date) -> Vec<Item> {
        self.seen.retain(|id, _| known.get(id).is_some());
        let mut all = Vec::from_iter(known.all().filter(|memory| memory.holds(today)));
        all.sort_by(|a, b| (b.date, &b.id).cmp(&(a.date, &a.id)));
        let (mut old, changed): (Vec<&Item>, Vec<&Item>) = all.into_iter().partition(|memory| {
            self.seen.get(&memory.id).is_some_and(|(seen, _)| *seen == mark(memory))
        });
        old.retain(|memory| !memory.is_entry() || memory.kind == Kind::Task);
        old.sort_by_key(|memory| self.seen.get(&memory.id).map(|(_, day)| *day));

        let mut sight = Sight::new(root, model);
        let (mut chosen, mut room) = (Vec::<Item>::new(), model.prompt_tokens(SYSTEM));
        let leading = changed.iter().map(|memory| (*memory, NEIGHBOURS + 1));
        for (memory, related) in leading.chain(old.iter().map(|memory| (*memory, 0))) {
            if related == 0 && chosen.is_empty() {
                break;
            }
            if !sight.allows_unasked(memory) {
                continue;
            }
            let mut group = vec![memory];
            if related > 0 {
                let near = known
                    .related(&memory.summary(), memory.project.as_deref(), today, related)
                    .into_iter();
                group.extend(near.filter(|near| near.id != memory.id && sight.allows(near)));
            }
            group.retain(|member| chosen.iter().all(|shown| shown.id != member.id));
            let size: usize =
                group.iter().map(|member| llm::tokens(&sight::memory(member).to_string())).sum();
            if size > room || chosen.len() + group.len() > MOST_MEMORIES {
                break;
            }
            room -= size;
            chosen.extend(group.into_iter().cloned());
        }
        // One memory alone has nothing to be compared with.
        if chosen.len() < 2 {
            chosen.clear();
        }
        self.shown = chosen.iter().map(|memory| (memory.id.clone(), mark(memory))).collect();
        chosen
    }

    /// A memory that the model was shown, if it still holds and nobody has changed it since.
    fn still_as_shown<'a>(&self, known: &'a Known, id: &str, today: Date) -> Option<&'a Item> {
        let memory = known.home(id).filter(|memory| memory.id == id)?;
        let is_same = *self.shown.get(id)? == mark(memory);
        (is_same && memory.holds(today) && !memory.is_private()).then_some(memory)
    }

    pub fn note_answered(&mut self, today: Date) {
        let shown = std::mem::take(&mut self.shown);
        self.seen.extend(shown.into_iter().map(|(id, mark)| (id, (mark, today))));
    }
}

/// The question of what among `memories` should go.
pub(crate) struct Tidying<'a> {
    pub memories: &'a [Item],
    pub known: &'a Known,
    pub today: Date,
}

impl Question for Tidying<'_> {
    /// The changes, each yet to be checked.
    type Answer = Vec<Value>;

    fn request(&mut self) -> Result<Request> {
        let current = self.memories.iter().filter(|memory| self.known.is_current(&memory.path));
        let memories = Vec::from_iter(current.map(sight::memory));
        let change = json!({
            "act": { "type": "string", "enum": changes::TidyAct::ALL },
            "id": { "type": "string" },
            "by": { "type": ["string", "null"] },
        });
        Ok(Request {
            purpose: Purpose::Tidy,
            system: SYSTEM,
            prompt: json!({ "today": self.today, "memories": memories }).to_string(),
            schema: llm::list_schema("changes", change),
        })
    }

    fn read(&self, reply: &str) -> Result<Vec<Value>, &'static str> {
        #[derive(Deserialize)]
        struct Reply {
            /// A model with nothing to change may leave the list out.
            #[serde(default)]
            changes: Vec<Value>,
        }
        llm::json_in(reply).map(|Reply { changes }| changes)
    }
}
