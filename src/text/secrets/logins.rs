//! A password that is known by the user's name before it: `ines / pw`, `connect(host, "ines", "pw")`.

use std::ops::Range;

use super::value::Value;
use super::{Spans, ahead, behind, leading, looks, skip};
use crate::text::languages::lists;

pub(super) fn find(text: &str, spans: &mut Spans) {
    for at in memchr::memchr3_iter(b'/', b':', b'(', text.as_bytes()) {
        match text.as_bytes()[at] {
            b'(' => spans.extend(in_call(text, at)),
            b':' => spans.extend(in_pgpass(text, at).or_else(|| in_pair(text, at))),
            _ => spans.extend(in_pair(text, at)),
        }
    }
    let withs = memchr::memmem::find_iter(text.as_bytes(), " with ");
    spans.extend(withs.filter_map(|at| after_with(text, at + " with ".len())));
}

/// "Log in as ines with …"
fn after_with(text: &str, start: usize) -> Option<Range<usize>> {
    let span = Value::read(text, start)?.span;
    let value = Some(&text[span.clone()]).filter(|value| looks::has_digit(value))?;
    let lead = behind(text, start, 60).to_lowercase();
    let logs_in = lead.contains("ssh ") || lists::LOGGING_IN.iter().any(|cue| lead.contains(cue));
    let is_marked = looks::has_symbol(value) || lead.contains(" as ");
    (logs_in && is_marked && looks::is_like_password(value)).then_some(span)
}

fn is_account(name: &str) -> bool {
    lists::ACCOUNT.has_in_any_case(name) || looks::is_email(name)
}

fn trailing(text: &str, test: impl Fn(char) -> bool) -> &str {
    &text[text.trim_end_matches(test).len()..]
}

fn in_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || "_-.@+".contains(c)
}

fn in_pair(text: &str, separator: usize) -> Option<Range<usize>> {
    let is_spaced = text[..separator].ends_with(' ');
    if is_spaced != text[separator + 1..].starts_with(' ') {
        return None;
    }
    let before = behind(text, separator, 120).trim_end_matches([' ', '`', '*']);
    let name = trailing(before, in_name);
    let lead = &before[..before.len() - name.len()];
    if name.is_empty() || lead.ends_with(['/', '\\', '~']) {
        return None;
    }
    let span = Value::read(text, skip(text, separator + 1, " "))?.span;
    let value = &text[span.clone()];
    // Oracle writes `name/password@//host`.
    if let Some((password, _)) =
        value.rsplit_once(if lead.ends_with(":thin:") { "@" } else { "@//" })
    {
        return (!looks::is_placeholder(password)).then(|| span.start..span.start + password.len());
    }
    let is_odd = looks::is_like_password(value) && (is_spaced || !looks::is_slug(value));
    if !(is_odd || is_spaced && looks::may_be_password(value)) {
        return None;
    }
    let (lead, after) = (lead.to_lowercase(), ahead(text, span.end, 24));
    let cues = || lists::LOGIN_CUE.iter().chain(lists::LOGGING_IN.iter());
    let starts_word = |at: usize| !lead[..at].ends_with(|c: char| c.is_ascii_alphabetic());
    let leads =
        |cue: &str| lead.match_indices(cue).any(|(at, _)| !cue.is_ascii() || starts_word(at));
    let is_cued = cues()
        .any(|cue| leads(cue) || (!cue.is_ascii() || is_spaced && is_odd) && after.contains(cue))
        || lead.contains("wifi") && value.starts_with(char::is_alphabetic);
    let label = lead.trim_end_matches(|c| " :：*`是为".contains(c));
    let label = label.trim_end_matches(" are").trim_end_matches(" is");
    let is_firm = lists::FIRM_LOGIN_CUE.iter().any(|cue| label.ends_with(cue));
    let is_secret = match is_odd {
        true if is_spaced || looks::has_symbol(value) => is_cued || is_firm || is_account(name),
        true => is_firm || is_account(name) && is_cued || cues().any(|cue| label.ends_with(cue)),
        false => is_firm || is_cued && is_account(name) && !after.starts_with(" /"),
    };
    (is_secret && !is_account(value)).then_some(span)
}

/// `host:port:database:user:password`, from its first colon.
fn in_pgpass(text: &str, colon: usize) -> Option<Range<usize>> {
    let port = leading(ahead(text, colon + 1, 6), |c| c.is_ascii_digit() || c == '*');
    (port == "*" || (4..=5).contains(&port.len())).then_some(())?;
    let host = trailing(behind(text, colon, 120), |c| c.is_ascii_graphic() && !"\"'`".contains(c));
    let line =
        leading(ahead(text, colon + 1, 300), |c| c.is_ascii_graphic() && !"\"'`".contains(c));
    let [_, database, user, password] = line.splitn(4, ':').collect::<Vec<_>>()[..] else {
        return None;
    };
    let is_name = |name: &str| name == "*" || !name.is_empty() && name.chars().all(in_name);
    let is_hex = |name: &str| name.bytes().all(|byte| byte.is_ascii_hexdigit());
    let end = colon + 1 + line.len();
    ([host, database, user].into_iter().all(is_name)
        && !is_hex(user)
        && !is_hex(database)
        && !looks::is_placeholder(password))
    .then(|| end - password.len()..end)
}

/// The quoted argument after the user's name, in a call that connects or logs in.
fn in_call(text: &str, open: usize) -> Option<Range<usize>> {
    let callee = behind(text, open, 40).trim_end_matches(['=', ' ']);
    let callee = trailing(callee, |c| c.is_ascii_alphanumeric() || c == '_').to_ascii_lowercase();
    let is = |endings: &str| endings.split(' ').any(|ending| callee.ends_with(ending));
    let takes_host = is("connect connection pdo mysqli ftp");
    let logs_in =
        is("login logon signin sign_in auth authenticate credential credentials bind_s basic");
    if callee.is_empty() {
        return None;
    }
    let arguments = arguments(text, open + 1);
    let said = |at: usize| &text[arguments[at].0.clone()];
    let is_port = |at: usize| said(at).bytes().all(|byte| byte.is_ascii_digit());
    let by_place = match arguments.len() {
        4.. if takes_host && is_port(1) => Some(3),
        3.. if takes_host && !said(2).contains(['/', ':']) => Some(2),
        2.. if logs_in => Some(1),
        _ => None,
    };
    (1..arguments.len()).filter(|at| arguments[*at].1).find_map(|at| {
        let is_secret = by_place == Some(at) && looks::may_be_password(said(at))
            || (takes_host || logs_in || is_account(said(at - 1)))
                && looks::is_like_password(said(at))
                && (by_place.is_none() || is_account(said(at - 1)));
        (is_secret && !looks::is_email(said(at))).then(|| arguments[at].0.clone())
    })
}

/// The first positional arguments, each without its quotes and with whether it had any.
fn arguments(text: &str, mut at: usize) -> Vec<(Range<usize>, bool)> {
    let mut arguments = Vec::new();
    let end = text.floor_char_boundary(at + 300);
    while arguments.len() < 5 && at < end {
        at += leading(&text[at..end], |c| c.is_ascii_whitespace() || c == '\\').len();
        let quote = text[at..end].chars().next().filter(|c| "\"'".contains(*c));
        let start = at + usize::from(quote.is_some());
        let inside = match quote {
            Some(quote) => leading(&text[start..end], |c| c != quote && c != '\n'),
            None => leading(&text[start..end], |c| in_name(c) || c == '$'),
        };
        arguments.push((start..start + inside.trim_end_matches('\\').len(), quote.is_some()));
        at = start + inside.len() + usize::from(quote.is_some());
        if text.as_bytes().get(at) != Some(&b',') {
            break;
        }
        at += 1;
    }
    arguments
}
