//! Reading logs, conversation notes and `.learnings/` as entries that each have a category.

use std::ops::RangeInclusive;

use jiff::civil::Date;

use crate::Result;
use crate::agenda::dating::is_dated_line;
use crate::judge::{self, JudgedMessage, Role};
use crate::promote::Candidate;
use crate::store::daily_log::{self, Category};
use crate::store::document::{self, Layer, Passage};
use crate::store::item::{Item, Status};
use crate::store::root::{self, Root};
use crate::store::source::Source;
use crate::store::to_do::{tick, without_time};
use crate::store::{files, subject, topics};
use crate::text::{dates, host_notes, markdown};

/// Where self-improving agents keep their notes. It is hidden, so it is not searched.
pub(super) const LEARNINGS: &str = ".learnings";
/// How open-memory-system's users mark what must last.
const PRIORITY_MARKS: [&str; 2] = ["[L2]", "[重要]"];
/// An entry with one of these tags lasts, whatever its category.
pub(super) const LASTING_TAGS: [&str; 2] = ["important", "milestone"];
/// A longer entry is a document, and stays where it is.
const ENTRY_CHARACTERS: usize = 600;
/// A bold line this short heads what follows. A longer one is something said with emphasis.
const LABEL_BYTES: usize = 20;

/// The logs, dated notes and conversation notes of those days, oldest first.
pub(super) fn dated_files(root: &Root, days: &RangeInclusive<Date>) -> Result<Vec<(Date, String)>> {
    let logs = daily_log::paths(root).into_iter().map(|(_, path)| path);
    let paths = root
        .files_in(root::MEMORY)?
        .into_iter()
        .chain(root.files_in(root::SHORT_TERM)?)
        .chain(logs);
    let notes = paths.filter(|path| root::is_markdown(path) && !topics::is_topic_path(path));
    // A conversation note may be named after its session, and then only its contents can date it.
    let day = |path: &str| {
        dates::in_path(path).or(root::is_under(path, root::SHORT_TERM).then_some(*days.end()))
    };
    let mut dated: Vec<(Date, String)> =
        notes.filter_map(|path| Some((day(&path)?, path))).collect();
    dated.retain(|(day, _)| days.contains(day));
    dated.sort();
    dated.dedup();
    Ok(dated)
}

/// What a file says that is worth keeping, in its order. `day` dates what the file doesn't.
pub(super) fn read(root: &Root, path: &str, day: Date) -> Result<Vec<Candidate>> {
    let text = files::read_text(&root.join(path))?.unwrap_or_default();
    Ok(in_text(path, &text, day))
}

/// As [`read`], for a file's text.
pub(crate) fn in_text(path: &str, text: &str, day: Date) -> Vec<Candidate> {
    let text = markdown::with_line_feeds(text);
    let document = document::read(path, &text);
    // A saved chat holds strangers' words and mere suggestions. The judge has read its transcript.
    if document.layer != Layer::Note || host_notes::is_saved_chat(&text) {
        return Vec::new();
    }
    let lines: Vec<&str> = text.lines().collect();
    let is_learnings = root::is_under(path, LEARNINGS);
    let ours = daily_log::entries::read(path, &text)
        .into_iter()
        .filter_map(|(lines, entry)| of_entry(lines.start + 1, entry));
    let mut theirs = document.keyed();
    theirs.retain(|(_, passage)| passage.links.id.is_none() && passage.links.copy_of.is_none());
    let passages = with_details(theirs, &lines);
    let has_summaries = is_learnings && passages.iter().any(|(_, passage)| is_summary(passage));

    let title = subject::title(&lines);
    let entry = |(keys, passage): (Vec<String>, Passage)| {
        let line = lines.get(passage.start_line - 1)?;
        let marked = PRIORITY_MARKS.iter().any(|mark| passage.text.contains(mark));
        let plain =
            PRIORITY_MARKS.iter().fold(passage.text.clone(), |text, mark| text.replace(mark, ""));
        let plain = markdown::one_line(markdown::without_closing_tags(&plain));
        let date = passage.date.unwrap_or(day);
        let (ticked, text) = tick(without_time(&plain), passage.category());
        if is_scrap(text, line) {
            return None;
        }
        let is_milestone = passage.headings.iter().any(|heading| is_milestones(heading));
        let mut guess = false;
        let category = if is_learnings {
            learning(path, &passage, line, has_summaries)?
        } else {
            let is_milestone = is_milestone.then_some(Category::Done);
            ticked
                .or_else(|| labelled(text))
                .or(is_milestone)
                .or(marked.then_some(Category::Decision))
                .or_else(|| {
                    let is_own = !passage.headings.iter().any(|heading| is_rounds(heading));
                    (is_own && is_dated_line(text, date)).then_some(Category::Pending)
                })
                .or_else(|| {
                    guess = !passage.headings.iter().any(|heading| is_rounds(heading))
                        && is_decision(text);
                    guess.then_some(Category::Decision)
                })?
        };
        let text =
            if labelled(text) == Some(category) { daily_log::without_label(text) } else { text };
        let tags = [marked, is_milestone].into_iter().zip(LASTING_TAGS).filter(|(has, _)| *has);
        let candidate = Candidate {
            subject: subject::of(&passage.headings, title, text).filter(|_| !is_learnings),
            source: source_of(path, &passage),
            sources: vec![Source::file(path, keys)],
            guess,
            tags: passage.tags.into_iter().chain(tags.map(|(_, tag)| tag.into())).collect(),
            ..Candidate::new(category, dates::make_absolute(text, date), date)
        };
        Some((passage.start_line, candidate))
    };
    let mut entries = Vec::from_iter(ours.chain(passages.into_iter().filter_map(entry)));
    entries.sort_by_key(|(line, _)| *line);
    entries.into_iter().map(|(_, entry)| entry).collect()
}

/// The candidate for one of otolith's own entries, which stands on `line`.
fn of_entry(line: usize, mut entry: Item) -> Option<(usize, Candidate)> {
    entry.mask();
    let (ticked, text) = tick(markdown::without_closing_tags(&entry.text), entry.category);
    let marked = PRIORITY_MARKS.iter().any(|mark| text.contains(mark));
    let category = ticked.or_else(|| labelled(text)).or(marked.then_some(Category::Decision))?;
    let text = PRIORITY_MARKS
        .iter()
        .fold(daily_log::without_label(text).to_string(), |text, mark| text.replace(mark, ""));
    let date = entry.date?;
    let candidate = Candidate {
        source: format!("{}:{line}", entry.path),
        sources: entry.lifted(category.kind()).sources,
        tags: entry.tags.iter().cloned().chain(marked.then(|| LASTING_TAGS[0].into())).collect(),
        project: entry.project.clone(),
        guess: entry.is_guess(),
        ..Candidate::new(category, dates::make_absolute(text.trim(), date), date)
    };
    Some((line, Candidate { entry: Some(Box::new(entry)), ..candidate }))
}

/// Brings entries up to date with the items that were made from them, and drops those that have
/// become private or been replaced.
pub(super) fn as_they_stand(entries: &mut Vec<Candidate>, items: &[Item]) {
    let changed = Vec::from_iter(
        items
            .iter()
            .filter(|item| item.corrected || item.is_private() || item.status == Status::Replaced),
    );
    entries.retain_mut(|entry| {
        let is_its = |item: &&&Item| {
            item.sources
                .iter()
                .any(|own| entry.sources.first().is_some_and(|first| own.meets(first)))
        };
        let Some(item) = changed.iter().find(is_its) else {
            return entry.entry.as_ref().is_none_or(|entry| entry.status != Status::Replaced);
        };
        (entry.subject, entry.text) = (None, item.summary());
        !item.is_private() && item.status != Status::Replaced
    });
}

/// Of the lines that no box, heading or label sorts, only those worded as a decision are taken.
fn is_decision(text: &str) -> bool {
    let proposals = judge::builtin::judge(&[JudgedMessage::new(Role::Owner, text)], 0);
    proposals.iter().any(|proposal| proposal.category == Category::Decision)
}

/// Whether a heading is over an agent's regular checks.
fn is_rounds(heading: &str) -> bool {
    ["heartbeat", "心跳"].iter().any(|word| heading.to_lowercase().contains(word))
}

fn is_milestones(heading: &str) -> bool {
    let name = heading.trim_matches(|c: char| !c.is_alphabetic()).to_lowercase();
    ["milestone", "milestones", "里程碑"].contains(&name.as_str())
}

/// `path:4`, or `path:4-6`, for people to read. The real link is the passage's key.
fn source_of(path: &str, Passage { start_line, end_line, .. }: &Passage) -> String {
    let end = if end_line > start_line { format!("-{end_line}") } else { String::new() };
    format!("{path}:{start_line}{end}")
}

/// Joins each list item's inner items to it, as they seldom stand on their own.
fn with_details(passages: Vec<(String, Passage)>, lines: &[&str]) -> Vec<(Vec<String>, Passage)> {
    let mut joined: Vec<(Vec<String>, Passage)> = Vec::new();
    for (key, passage) in passages.into_iter().filter(|(_, passage)| !passage.is_code) {
        let is_inner =
            lines.get(passage.start_line - 1).is_some_and(|line| line.starts_with([' ', '\t']));
        match joined.last_mut().filter(|(_, outer)| {
            passage.start_line == outer.end_line
                || is_inner && passage.headings.len() > outer.headings.len()
        }) {
            Some((keys, outer)) => {
                let glue = if outer.start_line == outer.end_line { ": " } else { "; " };
                outer.text.truncate(outer.text.trim_end_matches([':', '：']).len());
                outer.text.extend([glue, &passage.text]);
                outer.end_line = passage.end_line;
                keys.push(key);
            }
            None => joined.push((vec![key], passage)),
        }
    }
    joined
}

/// Headings over nothing, table rows, bare commands and links, and placeholders such as "none".
fn is_scrap(text: &str, line: &str) -> bool {
    let bare = text.trim_matches(|c: char| !c.is_alphanumeric()).to_lowercase();
    let is_placeholder =
        ["", "none", "nothing", "n/a", "tbd", "无", "暂无", "没有"].contains(&bare.as_str());
    let is_command = text.starts_with('`') && text.ends_with('`') && text.matches('`').count() == 2;
    let is_structure = markdown::heading(line.trim()).is_some()
        || line.trim_start().starts_with('|')
        || markdown::bold_line(line).is_some_and(|(words, _)| words.len() <= LABEL_BYTES);
    let is_link = text.starts_with("http") && !text.contains(' ');
    is_placeholder
        || is_command
        || is_structure
        || is_link
        || line.contains("[score=")
        || text.contains("HEARTBEAT_OK")
        || text.chars().count() > ENTRY_CHARACTERS
}

/// The category that a label gives, as in `TODO: ring the vet`. "Open: 9 to 5" is no task, and a
/// label makes no preference or fact.
fn labelled(text: &str) -> Option<Category> {
    let (label, value) = markdown::field(text)?;
    let says_something = !is_scrap(value, "") && !label.eq_ignore_ascii_case("open");
    Category::named(label).filter(|category| {
        says_something && !matches!(category, Category::Preference | Category::Fact)
    })
}

/// The category of a passage in `.learnings/`. In the usual template only each entry's summary
/// counts, as the rest is details and legend.
fn learning(path: &str, passage: &Passage, line: &str, has_summaries: bool) -> Option<Category> {
    let name = root::file_stem(path).to_ascii_uppercase();
    let is_template = ["LEARNINGS", "ERRORS", "FEATURE_REQUESTS"].contains(&name.as_str());
    let is_legend = line.starts_with("**") && markdown::field(line).is_some()
        || is_template && passage.headings.len() < 2 && markdown::after_list_marker(line).is_none();
    let wanted = if has_summaries { is_summary(passage) } else { !is_legend };
    wanted.then_some(if name == "FEATURE_REQUESTS" { Category::Pending } else { Category::Lesson })
}

fn is_summary(passage: &Passage) -> bool {
    passage.headings.last().is_some_and(|heading| {
        ["summary", "requested capability", "摘要"].contains(&heading.to_lowercase().as_str())
    })
}
