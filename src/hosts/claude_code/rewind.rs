//! Claude Code writes nothing when it rewinds. The next prompt just has the same parent as the
//! first prompt that was taken back.

use std::collections::{HashMap, HashSet};
use std::io;
use std::ops::Range;
use std::path::Path;

use serde_json::Value;

use crate::hosts::Memo;
use crate::hosts::event::{self, Rewound};
use crate::hosts::lines::Lines;

pub(super) fn watch(record: &Value, memo: &mut Memo) {
    let Some(id) = event::label(&record["uuid"]) else { return };
    let tip = memo.tip.replace(id);
    memo.may_rewind |= super::is_prompt(record) && place(record).is_some_and(|it| Some(it) != tip);
}

/// What a prompt follows. A first prompt may have no parent, and then only its number tells.
fn place(prompt: &Value) -> Option<String> {
    let is_first = prompt["turnPosition"]["turnIndex"] == 1;
    event::label(&prompt["parentUuid"]).or_else(|| is_first.then(String::new))
}

pub(super) fn rewound(path: &Path) -> io::Result<Vec<Rewound>> {
    let mut numbers: HashMap<String, usize> = HashMap::new();
    let mut prompts: HashMap<String, usize> = HashMap::new();
    // Older versions hang each shell or local command on one shared caveat, and take nothing back.
    let mut caveats: HashSet<String> = HashSet::new();
    let mut spans: Vec<Range<usize>> = Vec::new();
    for (number, record) in Lines::open(path, 0)?.records().enumerate() {
        let Some(id) = event::label(&record["uuid"]).filter(|id| !numbers.contains_key(id)) else {
            continue;
        };
        // A branch that goes on was not taken back: the conversation is open in two terminals.
        if let Some(parent) = record["parentUuid"].as_str().and_then(|id| numbers.get(id)) {
            spans.retain(|span| !span.contains(parent));
        }
        if record["type"] == "user" && record["isMeta"] == true {
            caveats.insert(id.clone());
        }
        numbers.insert(id, number);
        let is_persons = super::is_prompt(&record) && super::prompt::may_be_human(&record);
        if let Some(place) = place(&record).filter(|it| is_persons && !caveats.contains(it)) {
            spans.extend(prompts.insert(place, number).map(|earlier| earlier..number));
        }
    }
    Ok(vec![Rewound { path: path.into(), records: spans }])
}
