//! Going back with `/tree` writes nothing. The next entry just has an earlier one for its parent.

use std::collections::HashMap;
use std::io;
use std::ops::Range;
use std::path::Path;

use serde_json::Value;

use crate::hosts::Memo;
use crate::hosts::event::{self, Rewound};
use crate::hosts::lines::Lines;

pub(super) fn watch(entry: &Value, memo: &mut Memo) {
    let Some(id) = event::label(&entry["id"]) else { return };
    let tip = memo.tip.replace(id);
    memo.has_branched |= tip.is_some() && event::label(&entry["parentId"]) != tip;
    memo.may_rewind |= entry["message"]["role"] == "user" && std::mem::take(&mut memo.has_branched);
}

/// A branch is taken back once the owner says something on another branch, unless the owner had it
/// summarised or it goes on later.
pub(super) fn rewound(path: &Path) -> io::Result<Vec<Rewound>> {
    let mut numbers: HashMap<String, usize> = HashMap::new();
    let (mut left, mut taken_back) = (Vec::<Range<usize>>::new(), Vec::<Range<usize>>::new());
    let mut tip = None;
    for (number, entry) in Lines::open(path, 0)?.records().enumerate() {
        let Some((id, parent)) = event::label(&entry["id"]).zip(entry.get("parentId")) else {
            continue;
        };
        let known = parent.as_str().and_then(|parent| numbers.get(parent)).copied();
        // A parent that is named and not found was on a line that can't be read.
        if known != tip && (known.is_some() || parent.is_null()) {
            let is_resumed = |span: &Range<usize>| known.is_some_and(|it| span.contains(&it));
            let was_left = left.iter().chain(&taken_back).any(is_resumed);
            [&mut left, &mut taken_back].into_iter().for_each(|it| it.retain(|it| !is_resumed(it)));
            if entry["type"] != "branch_summary" && !was_left {
                left.push(known.map_or(0, |parent| parent + 1)..number);
            }
        }
        if entry["message"]["role"] == "user" {
            taken_back.append(&mut left);
        }
        numbers.insert(id, number);
        tip = Some(number);
    }
    Ok(vec![Rewound { path: path.into(), records: taken_back }])
}
