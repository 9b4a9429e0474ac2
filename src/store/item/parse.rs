//! Reading an item's file, however much of the format it keeps to.

use std::collections::BTreeMap;
use std::ops::Range;

use super::fields::Field;
use super::id::{kind_of, split_id};
use super::layout::{Layout, id_in_heading};
use super::{Confidence, Every, Item, Kind, Status, due, stamp};
use crate::store::root;
use crate::store::source::Source;
use crate::text::{dates, front_matter, markdown};

/// An item, and where its parts lie. Lines count from 0.
#[derive(Debug, Clone)]
pub(crate) struct ItemFile {
    pub item: Item,
    /// Values that could not be understood, each with its cause. The rest of the item stands.
    pub problems: Vec<String>,
    /// The lines that `item.text` came from.
    pub content: Range<usize>,
    /// The lines that `item.notes` came from.
    pub notes: Vec<usize>,
    pub heading: Option<usize>,
    pub(super) stamp: Option<usize>,
    pub(super) layout: Layout,
    /// Whether the item's dates changed with its text, while the file still has the old ones.
    pub(super) has_stale_dates: bool,
}

/// Never fails: a file with no fields at all is an item whose text is the file, named by its file name.
pub(crate) fn parse(path: &str, text: &str) -> ItemFile {
    let text = markdown::with_line_feeds(text).replace('\0', "");
    let mut all_lines: Vec<&str> = text.lines().collect();
    let stamp = all_lines.iter().position(|line| stamp::is_stamp(line));
    let stamp_text = stamp.map(|number| std::mem::take(&mut all_lines[number]));
    let mut body = all_lines.clone();
    let front = front_matter::take(&mut body);
    let mut problems = Vec::new();
    let layout = Layout::of(&all_lines, front.lines.clone());
    let Layout { fields, end, .. } = &layout;
    if let Some(second) = all_lines.get(*end).and_then(|line| id_in_heading(line)) {
        let line = end + 1;
        problems.push(t!(
            "line {line} starts a second item, {second}; give it a file of its own",
            line,
            second
        ));
    }
    let (lines, body) = (&all_lines[..*end], &body[..*end]);
    let in_front = |field| fields.get(&field).is_some_and(|span| front.lines.contains(&span.start));
    let value = |field| {
        let (_, value) = markdown::field(lines[fields.get(&field)?.start].trim())?;
        let quotes: &[char] = if in_front(field) { &['"', '\''] } else { &[] };
        Some(value.trim_matches(quotes)).filter(|value| !value.is_empty())
    };
    let starts = fields.values().map(|span| span.start);
    let first_field = starts.filter(|start| *start >= front.lines.end).min().unwrap_or(*end);
    let (heading, id, title) = find_heading(path, &body[..first_field]);
    let (content, content_text) = match fields.get(&Field::Content) {
        Some(span) => labelled_content(lines, span),
        None => loose_content(body, fields, heading),
    };
    let notes = layout.other_lines(&all_lines, heading, &content);
    let tags = match value(Field::Tags) {
        Some(tags) if !(in_front(Field::Tags) && tags.starts_with('[')) => split_tags(tags),
        _ if in_front(Field::Tags) => front.tags.clone(),
        _ => Vec::new(),
    };

    let mut date = |field| noting(&mut problems, value(field).map(due::read_date)).flatten();
    let [date, expires, mentioned] = [Field::Date, Field::Expires, Field::Mentioned].map(&mut date);
    let (due_from, due) =
        noting(&mut problems, value(Field::Due).map(due::read_due)).unwrap_or_default();
    // As in `month (2026-01-31)`.
    let interval = value(Field::Every).and_then(|value| value.split('(').next());
    let every = noting(&mut problems, interval.map(first_word::<Every>));
    let kind = noting(&mut problems, value(Field::Type).map(first_word::<Kind>));
    let status = noting(&mut problems, value(Field::Status).map(first_word::<Status>));
    let confidence = noting(&mut problems, value(Field::Confidence).map(first_word::<Confidence>));
    let by_folder = path.rsplit('/').skip(1).find_map(Kind::named);
    let in_archive = path.split('/').any(|folder| folder == "archive");
    let ids = |field| value(field).map(split_links).unwrap_or_default();

    // As in `archived (completed)`.
    let in_brackets = value(Field::Status).and_then(|status| status.split(['(', ')']).nth(1));
    let archived_as = in_brackets.and_then(Status::named).or(status.filter(|_| in_archive));
    let mut item = Item {
        kind: kind
            .or(split_id(&id).and_then(|_| kind_of(&id)))
            .or(by_folder)
            .unwrap_or(Kind::Knowledge),
        title: title.or(front.name.clone()).unwrap_or_else(|| Item::title_for(&content_text)),
        text: content_text,
        notes: Vec::from_iter(notes.iter().map(|number| all_lines[*number])).join("\n"),
        path: path.to_string(),
        status: if in_archive { Status::Archived } else { status.unwrap_or(Status::Active) },
        date: date.or_else(|| dates::in_path(&id)).or_else(|| dates::in_path(path)),
        tags,
        links: ids(Field::Links),
        source: value(Field::Source).map(|source| markdown::unescape_comments(source).into_owned()),
        confidence,
        expires,
        due,
        due_from,
        every,
        repeats_from: value(Field::Every).and_then(dates::find),
        mentioned,
        replaces: ids(Field::Replaces).into_iter().next(),
        replaced_by: ids(Field::ReplacedBy).into_iter().next(),
        project: value(Field::Project)
            .map(|project| markdown::unescape_comments(project).into_owned()),
        closed_by: ids(Field::ClosedBy).into_iter().next(),
        conflicts_with: ids(Field::ConflictsWith).into_iter().next(),
        archived_as: archived_as
            .filter(|status| matches!(status, Status::Completed | Status::Replaced)),
        id,
        ..Item::blank(Kind::Knowledge)
    };
    item.cite(&Vec::from_iter(
        value(Field::Cites).into_iter().flat_map(str::split_whitespace).map(Source::from),
    ));
    stamp::apply(stamp_text.unwrap_or_default(), &mut item);
    let has_stale_dates = stamp::redate(stamp_text.unwrap_or_default(), &mut item);
    ItemFile { item, problems, content, notes, heading, stamp, layout, has_stale_dates }
}

/// The heading's line, the ID and the title. A heading with an ID wins over a title above it.
fn find_heading(path: &str, lines: &[&str]) -> (Option<usize>, String, Option<String>) {
    let headings = || {
        let numbered = lines.iter().enumerate();
        numbered.filter_map(|(number, line)| Some((number, markdown::heading(line.trim())?.1)))
    };
    let title = |text: &str| {
        let text = text.strip_prefix([':', '：', '-']).unwrap_or(text).trim();
        (!text.is_empty()).then(|| markdown::unescape_comments(text).into_owned())
    };
    if let Some((number, (id, rest))) =
        headings().find_map(|(number, text)| Some((number, split_id(text)?)))
    {
        return (Some(number), id, title(rest));
    }
    let stem = root::file_stem(path);
    let id = split_id(stem).map_or_else(|| stem.to_string(), |(id, _)| id);
    let first = headings().next();
    (first.map(|(number, _)| number), id, first.and_then(|(_, text)| title(text)))
}

/// The content of a file with no Content field: every line below the heading that is in no field.
fn loose_content(
    lines: &[&str],
    fields: &BTreeMap<Field, Range<usize>>,
    heading: Option<usize>,
) -> (Range<usize>, String) {
    let is_field = |number: &usize| fields.values().any(|span| span.contains(number));
    let loose: Vec<usize> =
        (heading.map_or(0, |line| line + 1)..lines.len()).filter(|n| !is_field(n)).collect();
    let mut filled = loose.iter().filter(|number| !lines[**number].trim().is_empty());
    let first = filled.next();
    let span = first.map_or(0..0, |first| *first..filled.next_back().unwrap_or(first) + 1);
    (span, markdown::tidy(&Vec::from_iter(loose.iter().map(|number| lines[*number])).join("\n")))
}

fn labelled_content(lines: &[&str], span: &Range<usize>) -> (Range<usize>, String) {
    let beside_label = markdown::field(lines[span.start].trim()).map_or("", |(_, value)| value);
    let below =
        lines[span.start + 1..span.end].iter().map(|line| line.strip_prefix("  ").unwrap_or(line));
    let mut text = [beside_label].into_iter().chain(below).collect::<Vec<_>>().join("\n");
    // memU-lite's script ends each line with a backslash and `n`, and leaves a gap above the label.
    let from_script = span.start > 0 && lines[span.start - 1].trim().is_empty();
    if from_script && text.trim_end().ends_with("\\n") {
        text = text.replace("\\n", "\n");
    }
    let skipped = usize::from(beside_label.is_empty() && span.len() > 1);
    (span.start + skipped..span.end, markdown::tidy(&markdown::unescape_comments(&text)))
}

fn noting<T>(problems: &mut Vec<String>, read: Option<Result<T, String>>) -> Option<T> {
    read?.map_err(|problem| problems.push(problem)).ok()
}

/// Parses a value or else its first word, since people add remarks: `task (urgent)`, `✅ done`.
fn first_word<T: std::str::FromStr<Err = crate::Error>>(value: &str) -> Result<T, String> {
    let word =
        value.split(|c: char| !c.is_alphabetic()).find(|word| !word.is_empty()).unwrap_or(value);
    value.parse().or_else(|_| word.parse()).map_err(|error: crate::Error| error.to_string())
}

/// Tags follow `#`, and may then hold spaces; without any `#`, commas divide them.
pub(crate) fn split_tags(value: &str) -> Vec<String> {
    let spaced = format!(" {}", value.replace('＃', " #"));
    let parts = spaced.split([',', '，', '、', ';', '；']).flat_map(|part| part.split(" #"));
    // `#a#b` is two tags, but `C#` is one.
    let parts = parts.flat_map(|part| {
        part.split_inclusive('#').scan(part.len(), |left, piece| {
            *left -= piece.len();
            Some(if *left > 0 { piece.trim_end_matches('#') } else { piece })
        })
    });
    let tags = parts
        .map(|tag| tag.trim_matches([' ', '`', '\t']))
        .filter(|tag| !tag.is_empty() && *tag != "#");
    tags.map(|tag| markdown::unescape_comments(tag).into_owned()).collect()
}

fn split_links(value: &str) -> Vec<String> {
    let parts = value.split(|c: char| c.is_whitespace() || "[],，、;；|".contains(c));
    parts.filter_map(|part| split_id(part).map(|(id, _)| id)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const PATH: &str = "memory/items/task/T-20260402-003-.md";

    #[test]
    fn what_memu_lite_writes_is_understood() {
        let text = "## T-20260402-003 修屋顶\n\n- **类型**: task\n- **标签**: #老宅 北屋 #C#\n\n- **内容**: \n  \
                    先换瓦。\\n再补漏。\\n\n\n- **关联**: [[K-20260401-001, R-20260401-002]]\n";
        let file = parse(PATH, text);
        assert_eq!(
            (file.item.title.as_str(), file.item.text.as_str()),
            ("修屋顶", "先换瓦。\n再补漏。")
        );
        assert_eq!(file.item.tags, ["老宅 北屋", "C#"]);
        assert_eq!(file.item.links, ["K-20260401-001", "R-20260401-002"]);
        assert_eq!(file.item.date, Some(jiff::civil::date(2026, 4, 2)));
        assert_eq!(file.content, 6..7);
    }

    #[test]
    fn a_file_typed_another_way_gives_the_same_item() {
        let clean = "## T-20260402-003 Roof\n- **Type**: task\n- **Expires**: 2026-06-30\n- **Tags**: #a #b\n\
                     - **Content**:\n  Mend it\n- **Status**: completed\n";
        let typed = "# My notes\r\n\r\n## t-20260402-003: Roof\r\n\r\n* **TYPE：** Task\r\n过期日期：2026年6月30日\r\n\
                     tags: a, b\r\n\r\n- **content**: Mend it\r\n\r\n- **状态**: ✅ 已完成\r\n";
        assert_eq!(parse(PATH, typed).item, parse(PATH, clean).item);
    }

    #[test]
    fn front_matter_gives_the_fields() {
        for tags in ["[a, b]", "#a #b", "\n  - a\n  - b"] {
            let item =
                parse(PATH, &format!("---\ntype: skill\ntags: {tags}\n---\n\n# Roof\n\nMend it\n"))
                    .item;
            assert_eq!(
                [item.title, item.text, item.notes, item.tags.join("|")],
                ["Roof", "Mend it", "", "a|b"]
            );
            assert_eq!(item.kind, Kind::Skill);
        }
    }

    #[test]
    fn two_dates_are_no_expiry() {
        let file = parse(PATH, "- **Expires**: 2026-05-01 ~ 2026-12-31\n\nMend it\n");
        assert_eq!((file.item.expires, file.problems.len()), (None, 1));
    }

    #[test]
    fn a_value_that_is_unclear_is_named_and_the_rest_stands() {
        let file = parse(PATH, "## T-20260402-003 Roof\n- **Expires**: 01/02/2026\n\nMend it\n");
        assert!(file.problems[0].contains("01/02/2026"), "{:?}", file.problems);
        assert_eq!(
            (file.item.kind, file.item.expires, file.item.text.as_str()),
            (Kind::Task, None, "Mend it")
        );
    }
}
