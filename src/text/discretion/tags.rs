//! `<private>` tags.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

static TAG: LazyLock<Regex> = LazyLock::new(|| {
    let tag = r"[<＜] *(/)? *(?i-u:private)(?: +[a-z-]+=[^<>\n]*| *)[>＞]";
    Regex::new(tag).expect("the pattern is valid")
});

pub(crate) fn without_private(text: &str) -> Cow<'_, str> {
    split_private(text).map_or(text.into(), |(open, _)| open.into())
}

/// What stands outside the tags, and what inside. `None` if there are none.
///
/// A tag that is never closed hides the rest, and one that was never opened hides what is before it.
pub(crate) fn split_private(text: &str) -> Option<(String, String)> {
    if !text.contains(['<', '＜']) {
        return None;
    }
    let (mut open, mut hidden) = (String::new(), String::new());
    let (mut depth, mut from) = (0_usize, 0);
    for found in TAG.captures_iter(text) {
        let (tag, closes) = (found.get_match(), found.get(1).is_some());
        // Alone in a code span, the tag is being talked about.
        if text[..tag.start()].ends_with('`') && text[tag.end()..].starts_with('`') {
            continue;
        }
        let piece = &text[from..tag.start()];
        if depth > 0 || closes {
            hidden.extend([piece, "\n"]);
        } else {
            open += piece;
        }
        depth = if closes { depth.saturating_sub(1) } else { depth + 1 };
        from = tag.end();
    }
    if from == 0 {
        return None;
    }
    if depth > 0 { &mut hidden } else { &mut open }.push_str(&text[from..]);
    Some((open, hidden))
}
