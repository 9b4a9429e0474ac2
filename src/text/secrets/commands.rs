//! Passwords among a command's arguments, or fed to it.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::LazyLock;

use super::{Spans, ahead, behind, looks};
use crate::text::languages::lists;

/// Where a program takes its password.
#[derive(Clone, Copy)]
enum PasswordSlot {
    /// `-p password` or `-ppassword`.
    Flag(&'static str),
    /// Only `-ppassword`; after a space comes something else.
    Attached(&'static str),
    /// After a name and this character, in a flag's value: `-u name:password`.
    Login(&'static str, char),
    /// `name/password@database`
    Oracle,
    /// The nth plain argument after this word, or after the program's name if the word is empty.
    After(&'static str, usize),
}

#[rustfmt::skip]
const PROGRAMS: &[(&str, &[PasswordSlot])] = {
    use PasswordSlot::*;
    &[
        ("curl", &[Login("-u", ':'), Login("--user", ':'), Login("-U", ':'), Login("--proxy-user", ':')]),
        ("http https xh", &[Login("-a", ':'), Login("--auth", ':')]),
        ("smbclient rpcclient", &[Login("-U", '%')]),
        ("lftp", &[Login("-u", ',')]),
        ("mysql mysqldump mysqladmin mariadb mariadb-dump 7z 7za rar unrar", &[Attached("-p")]),
        ("mysqladmin nmcli machine", &[After("password", 1)]),
        ("sshpass mongo mongosh mongodump mongorestore login useradd usermod", &[Flag("-p")]),
        ("redis-cli valkey-cli", &[Flag("-a"), After("auth", 1)]),
        ("zip unzip sqlcmd bcp mosquitto_pub mosquitto_sub ipmitool", &[Flag("-P")]),
        ("ldapsearch ldapadd ldapmodify ldapwhoami add-generic-password", &[Flag("-w")]),
        ("openssl", &[Flag("-k"), Login("-pass", ':'), Login("-passin", ':'), Login("-passout", ':')]),
        ("ssh-keygen", &[Flag("-N"), Flag("-P")]),
        ("sqlplus sqlldr rman expdp impdp", &[Oracle]),
        ("htpasswd", &[After("-b", 3), After("-bc", 3), After("-cb", 3), After("-nb", 2), After("-nbB", 2), After("-Bbn", 2), After("-bB", 3)]),
        ("rabbitmqctl", &[After("add_user", 2), After("change_password", 2)]),
        ("net", &[After("user", 2)]),
        ("wpa_passphrase", &[After("", 2)]),
        ("ConvertTo-SecureString", &[After("", 1)]),
    ]
};

/// `PROGRAMS` by name, since every word of a text is looked up.
static PLACES: LazyLock<HashMap<&str, Vec<PasswordSlot>>> = LazyLock::new(|| {
    let mut by_name: HashMap<_, Vec<PasswordSlot>> = HashMap::new();
    for (names, places) in PROGRAMS {
        names.split(' ').for_each(|name| by_name.entry(name).or_default().extend(*places));
    }
    by_name
});

pub(super) fn find(text: &str, program: Range<usize>, spans: &mut Spans) {
    let name = &text[program.clone()];
    match name {
        "chpasswd" | "--stdin" | "--password-stdin" | "-S" => spans.extend(fed(text, program)),
        "-u" | "-U" | "--user" | "--username" => spans.extend(beside_user(text, program.end)),
        _ if name.len() < 2 || !text[program.end..].starts_with([' ', '.']) => {}
        _ => {
            let Some(places) = PLACES.get(name) else { return };
            let arguments = arguments(text, program.end);
            for place in places {
                let found = at_place(text, name, &arguments, *place);
                spans.extend(found.filter(|span| !looks::is_placeholder(&text[span.clone()])));
            }
        }
    }
}

fn at_place(
    text: &str,
    program: &str,
    arguments: &[Range<usize>],
    place: PasswordSlot,
) -> Option<Range<usize>> {
    let word = |span: &Range<usize>| &text[span.clone()];
    let value_of = |flag: &str, may_be_apart: bool| {
        let at = arguments.iter().position(|span| word(span).starts_with(flag))?;
        let attached = word(&arguments[at])[flag.len()..].trim_start_matches('=');
        let value = match attached {
            "" if may_be_apart => arguments.get(at + 1)?.clone(),
            _ => unquoted(text, arguments[at].end - attached.len()..arguments[at].end),
        };
        (!word(&value).starts_with('-')).then_some(value)
    };
    let past = |span: Range<usize>, separator: char| {
        Some(span.start + word(&span).find(separator)? + 1..span.end)
    };
    match place {
        PasswordSlot::Flag(flag) => value_of(flag, true).filter(|value| {
            // Long flags may start with the same letter: `-key`, `-keyout`.
            program != "openssl" || text[..value.start].ends_with([' ', '"', '\''])
        }),
        PasswordSlot::Attached(flag) => value_of(flag, false),
        PasswordSlot::Login(flag, separator) => {
            let login = value_of(flag, true)?;
            let is_elsewhere =
                ["env:", "file:", "fd:"].iter().any(|it| word(&login).starts_with(it));
            past(login, separator).filter(|_| !is_elsewhere)
        }
        PasswordSlot::Oracle => {
            let login = arguments.iter().take(3).find(|span| word(span).find('/') > Some(0))?;
            let password = past(login.clone(), '/').filter(|_| !word(login).starts_with('@'))?;
            let length = word(&password).rfind('@').unwrap_or(password.len());
            Some(password.start..password.start + length)
        }
        PasswordSlot::After(after, count) => {
            let found = arguments.iter().position(|span| word(span).eq_ignore_ascii_case(after));
            let first = if after.is_empty() { 0 } else { found? + 1 };
            // These two programs' names are also ordinary words, so the rest must fit too.
            let fits = match program {
                "machine" => arguments.get(1).is_some_and(|span| word(span) == "login"),
                "net" => first == 1 && looks::is_like_password(word(arguments.get(2)?)),
                _ => true,
            };
            let mut plain = arguments[first..].iter().filter(|span| !word(span).starts_with('-'));
            plain
                .nth(count - 1)
                .filter(|span| fits && !lists::NO_PASSPHRASE.has_in_any_case(word(span)))
                .cloned()
        }
    }
}

/// For any program, `-p` beside a user's name is a password if it looks like one.
fn beside_user(text: &str, end: usize) -> Option<Range<usize>> {
    let arguments = arguments(text, end);
    let flags = ["-p", "-P", "-w"].into_iter();
    flags.filter_map(|flag| at_place(text, "", &arguments, PasswordSlot::Flag(flag))).find(|span| {
        let value = &text[span.clone()];
        looks::is_like_password(value) && !looks::is_slug(value) && !value.contains(':')
    })
}

/// What `echo … |` or `<<<` gives to a program that reads a password from its input.
fn fed(text: &str, reader: Range<usize>) -> Option<Range<usize>> {
    let (name, before) = (&text[reader.clone()], behind(text, reader.start, 200));
    if name == "-S" && !before.ends_with("sudo ") || name == "--stdin" && !before.contains("passwd")
    {
        return None;
    }
    let piped = before.rsplit_once('|').and_then(|(source, _)| {
        let echo = ["echo ", "printf "].iter().find_map(|it| Some(source.rfind(it)? + it.len()))?;
        arguments(text, reader.start - before.len() + echo).pop()
    });
    let after = &text[reader.end..text.floor_char_boundary(reader.end + 100)];
    let given = || {
        let (at, length) = match after.lines().next()?.find("<<")? {
            at if after[at..].starts_with("<<<") => (at, "<<<".len()),
            _ => (after.find('\n')?, 1),
        };
        arguments(text, reader.end + at + length).into_iter().next()
    };
    let mut input = piped.or_else(given)?;
    if name == "chpasswd" {
        input.start += text[input.clone()].find(':')? + 1;
    }
    (!looks::is_placeholder(&text[input.clone()])).then_some(input)
}

/// The words of the rest of a command, without their quotes, over lines that end in a backslash.
fn arguments(text: &str, mut at: usize) -> Vec<Range<usize>> {
    const REACH: usize = 300;
    let (end, mut found) = (text.floor_char_boundary(at + REACH), Vec::new());
    loop {
        let rest = text[at..end].trim_start_matches([' ', '\t']);
        let continued = rest.strip_prefix("\\\n").or(rest.strip_prefix("\\\r\n"));
        at = end - continued.unwrap_or(rest).len();
        if continued.is_some() {
            continue;
        }
        let line = ahead(text, at, end - at);
        let mut length = 0;
        while let Some(c) = line[length..].chars().next() {
            let closing = "\"'".contains(c).then(|| line[length + 1..].find(c));
            match closing {
                Some(Some(inside)) => length += inside + 2,
                None if c.is_ascii_graphic() && c != '`' => length += 1,
                _ => break,
            }
        }
        let word = line[..length].trim_end_matches([';', ',', '.']);
        if word.is_empty() || word.starts_with(['|', '&', '>', '#']) {
            return found;
        }
        found.push(unquoted(text, at..at + word.len()));
        if line[..length].ends_with(';') {
            return found;
        }
        at += length;
    }
}

fn unquoted(text: &str, span: Range<usize>) -> Range<usize> {
    let word = &text[span.clone()];
    let is_around = |quote: &&str| {
        word.len() >= 2 * quote.len() && word.starts_with(quote) && word.ends_with(quote)
    };
    let quote = ["\\\"", "\"", "'"].into_iter().find(is_around).map_or(0, str::len);
    span.start + quote..span.end - quote
}
