//! Writing an item's file, and changing it without touching what did not change.

use super::fields::Field;
use super::{Item, ItemFile, Kind, Status, layout, stamp};
use crate::messages::Language;
use crate::text::markdown::{escape_comments, indent, one_line, with_line_feeds};

pub(crate) fn render(item: &Item, language: Language) -> String {
    // A line of the notes must not become a field that the item leaves empty.
    let taken = |field: Field| {
        let is_labelled = |line| layout::labelled(line).is_some_and(|(other, _)| other == field);
        item.notes.lines().any(is_labelled).then(|| format!("- **{}**:", field.label(language)))
    };
    let fields = Field::ALL
        .iter()
        .filter_map(|field| field_text(item, *field, language).or_else(|| taken(*field)));
    let notes = if item.notes.is_empty() { String::new() } else { format!("\n{}\n", item.notes) };
    let stamp = stamp::of(item).unwrap_or_default();
    format!("{}\n{stamp}\n{}\n{notes}", heading(item), fields.collect::<Vec<_>>().join("\n"))
}

/// `text`, which `file` was parsed from, with only the parts rewritten in which `new` differs.
pub(crate) fn patch(text: &str, file: &ItemFile, new: &Item, fallback: Language) -> String {
    let (text, language) = (with_line_feeds(text), file.layout.language.unwrap_or(fallback));
    let mut lines: Vec<Option<String>> = text.lines().map(|line| Some(line.to_string())).collect();
    let mut added = Vec::new();
    for field in Field::ALL {
        let wanted = field_text(new, *field, language);
        let is_stale =
            file.has_stale_dates && matches!(field, Field::Due | Field::Every | Field::Expires);
        if !is_stale && wanted == field_text(&file.item, *field, language) {
            continue;
        }
        if let Some(span) = file.layout.fields.get(field) {
            lines[span.clone()].fill(None);
            let is_yaml = file.layout.front_matter.contains(&span.start);
            lines[span.start] =
                wanted.map(|line| if is_yaml { as_yaml(&line, new, *field) } else { line });
            continue;
        }
        if *field == Field::Content {
            let loose = file
                .content
                .clone()
                .filter(|line| !file.layout.fields.values().any(|span| span.contains(line)));
            loose.for_each(|line| lines[line] = None);
        }
        added.extend(wanted);
    }
    if new.notes != file.item.notes {
        file.notes.iter().for_each(|line| lines[*line] = None);
        if let Some(first) = file.notes.first().filter(|_| !new.notes.is_empty()) {
            lines[*first] = Some(new.notes.clone());
        }
    }
    // A file that someone else laid out gets a stamp only when there are links to keep.
    match (file.stamp, stamp::of(new)) {
        (Some(line), stamp) => lines[line] = Some(stamp.unwrap_or_default()),
        (None, Some(stamp)) if !new.sources.is_empty() => match file.heading.map(|line| line + 1) {
            Some(below) if lines.get(below) == Some(&Some(String::new())) => {
                lines[below] = Some(stamp)
            }
            _ => added.push(stamp),
        },
        (None, _) => {}
    }
    lines.splice(file.layout.end..file.layout.end, added.into_iter().map(Some));
    if (&new.id, &new.title) != (&file.item.id, &file.item.title) || file.item.has_stale_heading {
        file.layout.front_title.into_iter().for_each(|line| lines[line] = None);
        match file.heading {
            Some(line) => lines[line] = Some(heading(new)),
            None => lines.insert(file.layout.front_matter.end, Some(heading(new) + "\n")),
        }
    }
    lines.into_iter().flatten().map(|line| line + "\n").collect()
}

fn as_yaml(line: &str, item: &Item, field: Field) -> String {
    let (label, value) = line.trim_start_matches("- **").split_once("**").unwrap_or_default();
    let value = match field {
        Field::Tags => format!(": [{}]", one_line(&item.tags.join(", "))),
        Field::Source => format!(": \"{}\"", value.trim_start_matches(": ").replace('"', "'")),
        _ => value.into(),
    };
    label.to_lowercase() + &value
}

fn heading(item: &Item) -> String {
    // An item with no ID of the usual form is named by its file.
    let id = if super::looks_like_id(&item.id) { format!("{} ", item.id) } else { String::new() };
    format!("## {id}{}", escape_comments(&one_line(&item.title)))
}

fn field_text(item: &Item, field: Field, language: Language) -> Option<String> {
    let label = field.label(language);
    let links =
        |ids: &[String]| ids.iter().map(|id| format!("[[{id}]]")).collect::<Vec<_>>().join(", ");
    let value = match field {
        Field::Content => {
            return Some(format!("- **{label}**:\n{}", indent(&escape_comments(&item.text))));
        }
        Field::Type => item.kind.to_string(),
        Field::Source => item.source.clone()?,
        Field::Date => item.date?.to_string(),
        Field::Confidence => item.confidence?.to_string(),
        Field::Tags => item.tags.iter().map(|tag| format!("#{tag}")).collect::<Vec<_>>().join(" "),
        Field::Due => super::due::write_due(item.due_from, item.due?),
        Field::Every => match item.repeats_from {
            Some(first) => format!("{} ({first})", item.every?),
            None => item.every?.to_string(),
        },
        Field::Mentioned => item.mentioned?.to_string(),
        Field::Expires => item.expires?.to_string(),
        Field::Links => links(&item.links),
        // An active status is still written before notes, so that they aren't read as content.
        Field::Status
            if item.status == Status::Active
                && item.kind != Kind::Task
                && item.notes.is_empty() =>
        {
            return None;
        }
        Field::Status => match item.archived_as.filter(|_| item.status == Status::Archived) {
            Some(earlier) => format!("{} ({earlier})", item.status),
            None => item.status.to_string(),
        },
        Field::Project => item.project.clone()?,
        Field::ClosedBy => links(item.closed_by.as_slice()),
        Field::ConflictsWith => links(item.conflicts_with.as_slice()),
        Field::Replaces => links(item.replaces.as_slice()),
        Field::ReplacedBy => links(item.replaced_by.as_slice()),
        Field::Cites => Vec::from_iter(item.sources.iter().map(ToString::to_string)).join(" "),
    };
    (!value.is_empty()).then(|| format!("- **{label}**: {}", escape_comments(&one_line(&value))))
}

#[cfg(test)]
mod tests {
    use super::super::parse;
    use super::*;

    const PATH: &str = "memory/items/knowledge/K-20260402-001-x.md";

    #[test]
    fn text_that_looks_like_structure_comes_back_as_text() {
        let text = "Path C:\\new\\n\n- **Status**: archived\n\n## K-20260402-009 Other\n<!-- otolith:end -->";
        let draft = Item::draft(Kind::Knowledge, text, jiff::civil::date(2026, 4, 2));
        let item = Item {
            id: "K-20260402-001".into(),
            path: PATH.into(),
            tags: vec!["a b".into()],
            ..draft
        };
        for language in [Language::English, Language::Chinese] {
            assert_eq!(parse(PATH, &render(&item, language)).item, item);
        }
    }

    #[test]
    fn front_matter_is_patched_as_front_matter() {
        let text = "---\ntags:\n  - public\ntype: skill\n---\nMend it\n";
        let file = parse(PATH, text);
        let new =
            Item { tags: vec!["a".into(), "b".into()], kind: Kind::Task, ..file.item.clone() };
        assert_eq!(
            patch(text, &file, &new, Language::English),
            "---\ntags: [a, b]\ntype: task\n---\nMend it\n- **Status**: active\n"
        );
    }

    #[test]
    fn notes_come_back_as_notes() {
        let text = "## K-20260402-001 Roof\n- **Tags**:\n- **Content**:\n  Mend it\n\nOld:\n\n- **Tags**: #public\n";
        let item = parse(PATH, text).item;
        assert_eq!([&item.text, &item.notes], ["Mend it", "Old:\n\n- **Tags**: #public"]);
        assert_eq!(parse(PATH, &render(&item, Language::English)).item, item);
        let inline = parse(PATH, "- **Content**: Mend it\n- **Owner**: Zelda\n").item;
        assert_eq!([inline.text, inline.notes], ["Mend it", "- **Owner**: Zelda"]);
        assert_eq!(parse(PATH, "- **Content**: Mend it\n\nAsk Zelda\n").item.notes, "Ask Zelda");
    }

    #[test]
    fn a_patch_keeps_the_owners_own_lines_and_language() {
        let text =
            "## K-20260402-001 水井\n\n- 类型： knowledge\n- **心情**: 好\n- **内容**: 深十米\n";
        let file = parse(PATH, text);
        let new =
            Item { text: "深十二米".into(), status: Status::Replaced, ..file.item.clone() };
        assert_eq!(
            patch(text, &file, &new, Language::English),
            "## K-20260402-001 水井\n\n- 类型： knowledge\n- **心情**: 好\n- **内容**:\n  深十二米\n- **状态**: replaced\n"
        );
    }
}
