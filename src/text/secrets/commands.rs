//! Passwords behind the short flags of well-known programs.

use super::value::Value;
use super::{Spans, ahead, looks};

#[derive(Clone, Copy, PartialEq)]
enum Form {
    /// `-u name:password`
    Login,
    /// `-ppassword`; after a space comes the database's name.
    Attached,
    /// `-p password`
    Separate,
}

pub(super) fn find(text: &str, program: &str, end: usize, spans: &mut Spans) {
    let (flags, form): (&[&str], Form) = match program {
        "curl" => (&[" -u", " --user", " -U", " --proxy-user"], Form::Login),
        "mysql" | "mysqldump" | "mysqladmin" | "mariadb" | "mariadb-dump" | "7z" => {
            (&[" -p"], Form::Attached)
        }
        "sshpass" | "mongo" | "mongosh" | "mongodump" | "login" => (&[" -p"], Form::Separate),
        "redis-cli" => (&[" -a"], Form::Separate),
        "zip" | "unzip" | "sqlcmd" | "mosquitto_pub" | "mosquitto_sub" => {
            (&[" -P"], Form::Separate)
        }
        _ => return,
    };
    let line = arguments(text, end);
    let Some(flag_end) = flags.iter().find_map(|flag| Some(line.find(flag)? + flag.len())) else {
        return;
    };
    let after = &line[flag_end..];
    let gap = after.len() - after.trim_start_matches([' ', '=']).len();
    if after.starts_with('-')
        || after[gap..].starts_with('-')
        || (form == Form::Attached && gap > 0)
    {
        return;
    }
    let Some(Value { mut span, .. }) = Value::read(text, end + flag_end + gap) else {
        return;
    };
    if form == Form::Login {
        let Some((user, password)) = text[span.clone()].split_once(':') else {
            return;
        };
        span.start += user.len() + 1;
        if password.is_empty() {
            return;
        }
    }
    if !looks::is_placeholder(&text[span.clone()]) {
        spans.push(span);
    }
}

/// The rest of a command, over lines that end in a backslash.
fn arguments(text: &str, start: usize) -> &str {
    const REACH: usize = 300;
    let mut end = start + ahead(text, start, REACH).len();
    while end - start < REACH
        && text[..end].ends_with('\\')
        && text[end..].starts_with(['\r', '\n'])
    {
        end += if text[end..].starts_with("\r\n") { 2 } else { 1 };
        end += ahead(text, end, REACH).len();
    }
    let command = &text[start..end];
    let end = [" && ", " | ", "; "].iter().filter_map(|stop| command.find(stop)).min();
    &command[..end.unwrap_or(command.len())]
}
