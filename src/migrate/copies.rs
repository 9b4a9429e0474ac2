//! Finding the original of each line in which format 1 retold a memory.

use std::collections::HashMap;

use super::logs::Logs;
use super::records::record;
use super::talk::Talk;
use super::{Notes, OLD_SORT, Rulings, cites_of, quotes, wording};
use crate::promote::JUDGE;
use crate::store::copies::Retold;
use crate::store::decisions::{Act, Record};
use crate::store::item::Item;
use crate::store::marked::{self, Fate};
use crate::store::source::Source;
use crate::store::{root, topics};
use crate::text::sameness::{Gist, resembles};
use crate::text::{dates, fence, markdown, marks};

const IMPROVEMENT_LOG: &str = "memory/improvement_log.md";

struct Originals<'a> {
    /// By the first message that each cites.
    citing: HashMap<&'a str, Vec<&'a Item>>,
    /// The memories and lines that cite no message, by wording.
    worded: HashMap<String, Source>,
}

/// Rewrites old copies as retold lines. Returns records for the lessons that were said again, and
/// for the memories of which only a copy is left.
pub(super) fn mark(
    notes: &mut Notes,
    items: &[Item],
    logs: &Logs,
    talk: &Talk,
    rulings: &Rulings,
) -> Vec<Record> {
    let originals = Originals::among(items, logs);
    let mut records = Vec::new();
    for (path, text) in notes.iter_mut().filter(|(path, _)| !root::is_under(path, root::RAW)) {
        *text = marked::rewrite(text, OLD_SORT, |old| {
            let cites = cites_of(old);
            let Some(first) = cites.first() else { return Fate::Stays };
            let Some(memory) = originals.of(first, &old.text) else {
                // The original was deleted, so the copy can only link to the cited sentences.
                let sources = Vec::from_iter(cites.iter().map(|cite| talk.source(cite, &old.text)));
                let copy = Retold { of: sources[0].clone(), text: old.text.clone() };
                records.extend(
                    dates::in_path(path).map(|day| record(Act::Passed, "", day, JUDGE, sources)),
                );
                return Fate::Becomes(copy.line());
            };
            let id = memory.entry_id().unwrap_or(&memory.id);
            if path == IMPROVEMENT_LOG {
                let days = rulings.repeats(markdown::without_closing_tags(&old.text));
                records.extend(days.map(|day| record(Act::Repeated, id, day, JUDGE, Vec::new())));
            }
            let lacks_warning =
                memory.text.starts_with(fence::OUTSIDE) && !old.text.contains(fence::OUTSIDE);
            let text = format!("{}{}", if lacks_warning { fence::OUTSIDE } else { "" }, old.text);
            Fate::Becomes(Retold { of: Source::memory(id), text }.line())
        });
        let has_copies = text.starts_with(marks::DIGEST)
            || topics::is_topic_path(path)
            || path == IMPROVEMENT_LOG;
        if has_copies && !originals.worded.is_empty() {
            *text = originals.with_uncited_marked(text);
        }
    }
    records
}

impl<'a> Originals<'a> {
    fn among(items: &'a [Item], logs: &'a Logs) -> Self {
        let mut originals = Self { citing: HashMap::new(), worded: HashMap::new() };
        let entries = logs.entries.values().flatten().map(|entry| &entry.memory);
        for memory in items.iter().chain(entries) {
            match memory.cites.first() {
                Some(cite) => originals.citing.entry(cite).or_default().push(memory),
                None => {
                    let mut of = memory
                        .sources
                        .first()
                        .cloned()
                        .unwrap_or_else(|| Source::memory(&memory.id));
                    of.parts.truncate(1);
                    originals.worded.entry(wording(&memory.summary())).or_insert(of);
                }
            }
        }
        for copy in logs.listed.values().flatten().filter_map(|line| line.candidate.retold()) {
            originals.worded.entry(wording(&copy.text)).or_insert(copy.of);
        }
        originals
    }

    /// The original of a copy. The words may differ: a report adds its own, and editing a memory by
    /// hand left its copies as they were.
    fn of(&self, cite: &str, text: &str) -> Option<&'a Item> {
        let (citing, said) = (self.citing.get(cite)?, wording(text));
        let find = |fits: &dyn Fn(&Item) -> bool| citing.iter().copied().find(|it| fits(it));
        find(&|it| wording(&it.text) == said)
            .or_else(|| find(&|it| quotes(&said, &wording(&it.text))))
            .or_else(|| find(&|it| it.corrected && resembles(&Gist::of(&it.text), &Gist::of(text))))
    }

    /// Marks the copies of memories that cited no message, which had no mark. They are known by
    /// their words and, in a topic, by the day's heading that upkeep put over them.
    fn with_uncited_marked(&self, text: &str) -> String {
        let is_digest = text.starts_with(marks::DIGEST);
        let mut is_ours = is_digest;
        let mut marked = |line: &str| {
            if let Some((_, title)) = markdown::heading(line.trim_end()) {
                is_ours = is_digest || title.parse::<jiff::civil::Date>().is_ok();
            }
            let words =
                line.strip_prefix("- ").filter(|it| is_ours && !it.contains("<!--"))?.trim_end();
            let of = self.worded.get(&wording(words))?.clone();
            Some(Retold { of, text: markdown::unescape_comments(words).into() }.line() + "\n")
        };
        text.split_inclusive('\n').map(|line| marked(line).unwrap_or_else(|| line.into())).collect()
    }
}
