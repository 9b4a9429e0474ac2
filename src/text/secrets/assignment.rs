//! The signs that tie a label to its value, as in `key: v`, `key = v` and `key -> v`.

use super::value::Binding;
use super::{ahead, leading, skip};
use crate::text::markdown;

/// The length of the quotes, emphasis or short aside that end a label: `"]`, `**`, ` (prod)`.
pub(super) fn closing(text: &str, start: usize) -> usize {
    let after = ahead(text, start, 40);
    let marks =
        if after.starts_with("'s ") { "" } else { leading(after, |c| "\"'`*]\\".contains(c)) };
    let aside = after[marks.len()..]
        .trim_start()
        .strip_prefix(['(', '（'])
        .and_then(|aside| aside.split_once([')', '）']))
        .filter(|(_, rest)| rest.trim_start().starts_with([':', '：', '是', 'i']));
    aside.map_or(marks.len(), |(_, rest)| after.len() - rest.len())
}

pub(super) fn assignment(text: &str, start: usize) -> Option<(usize, Binding)> {
    let sign = skip(text, start, " \t");
    let (symbol, link) = [
        ("==", Binding::Beside),
        (":=", Binding::Equals),
        ("=>", Binding::Equals),
        ("=", Binding::Equals),
        ("＝", Binding::Equals),
        (":", Binding::Colon),
        ("：", Binding::Colon),
        ("->", Binding::Beside),
        ("→", Binding::Beside),
        ("- ", Binding::Beside),
        ("—", Binding::Beside),
    ]
    .into_iter()
    .find(|(symbol, _)| text[sign..].starts_with(symbol))?;
    let end = sign + symbol.len();
    if text[sign..].starts_with("::") {
        return None;
    }
    let closes_bold =
        text[end..].strip_prefix("**").is_some_and(|rest| rest.starts_with(char::is_whitespace));
    let end = end + if closes_bold { 2 } else { 0 };
    let start = skip(text, end, " \t\u{3000}");
    // In `PASSWORD= make test`, the password is empty.
    let link = if link == Binding::Equals && start > end && !text[..sign].ends_with(' ') {
        Binding::Beside
    } else {
        link
    };
    Some(match on_next_line(text, start) {
        Some(start) => (start, Binding::Beside),
        None => (start, link),
    })
}

/// Where the next line's value starts, past a fence or bullet, if this line ends here and the next
/// is one word.
pub(super) fn on_next_line(text: &str, end: usize) -> Option<usize> {
    let window = &text[end..text.floor_char_boundary(end + 40)];
    let gap = leading(window, |c| c.is_ascii_whitespace() || c == '`');
    let start = end + gap.len();
    let line = ahead(text, start, 8);
    let start = start + markdown::after_list_marker(line).map_or(0, |rest| line.len() - rest.len());
    let line = ahead(text, start, 200).trim_end();
    let is_own_field = line.trim_end_matches('=').contains([' ', '=', ':']);
    (window.starts_with(['\r', '\n']) && !is_own_field).then_some(start)
}
