//! The line of a program's output that names what went wrong.

use std::sync::LazyLock;

use regex::Regex;

/// How much of each end of a long output is read.
const END_BYTES: usize = 32 << 10;

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a valid pattern")
}

/// The first line that is written as an error, such as `TypeError: …` or `error[E0308]: …`.
/// Node.js gives the code that people search for on a later line, and it is added.
pub(crate) fn stated(output: &str) -> Option<String> {
    static STATED: LazyLock<Regex> = LazyLock::new(|| {
        pattern(concat!(
            r"(?:Error|Exception|(?-u:\b)(?:error|ERROR|fatal|FATAL|panic)|错误|异常)",
            r"(?: ?\[[A-Za-z0-9_]+\]| [A-Z]+[0-9]+)?(?:: +|： *)[^ ]",
            r"|^npm (?:ERR!|error) |^ERR_[A-Z_]+| panicked at "
        ))
    });
    static CODE: LazyLock<Regex> = LazyLock::new(|| pattern(r"^code: '([A-Z][A-Z0-9_]+)'"));
    let text = readable(output);
    let is_source =
        |line: &str| ["throw ", "raise ", "except "].iter().any(|it| line.starts_with(it));
    let mut lines = lines(&text);
    let line = lines.find(|line| STATED.is_match(line) && !is_source(line))?;
    Some(match lines.find_map(|line| CODE.captures(line)) {
        Some(code) if !line.contains(&code[1]) => format!("[{}] {line}", &code[1]),
        _ => line.into(),
    })
}

/// As [`stated`], or else the first line that tells of a failure in other words.
pub(crate) fn named(output: &str) -> Option<String> {
    static TOLD: LazyLock<Regex> = LazyLock::new(|| {
        pattern(concat!(
            r"(?i-u:\b(?:error|fail|failed|failure|cannot|can't|could not|unable to|denied|refused",
            r"|rejected|not found|no such|not permitted|timed out|already in use)\b)",
            r"|ERR_[A-Z]|错误|失败|无法|找不到|未找到|拒绝"
        ))
    });
    stated(output)
        .or_else(|| lines(&readable(output)).find(|line| TOLD.is_match(line)).map(String::from))
}

pub(crate) fn first_line(output: &str) -> Option<String> {
    lines(&readable(output)).next().map(String::from)
}

/// Both ends, in whole lines and without a terminal's colours.
fn readable(output: &str) -> String {
    static COLOUR: LazyLock<Regex> = LazyLock::new(|| pattern(r"\x1b\[[0-9;?]*[A-Za-z]"));
    let (head, rest) = output.split_at(output.floor_char_boundary(END_BYTES));
    let tail = match rest.len().checked_sub(END_BYTES) {
        Some(start) => {
            let tail = &rest[rest.ceil_char_boundary(start)..];
            tail.find('\n').map_or("", |end| &tail[end..])
        }
        None => rest,
    };
    COLOUR.replace_all(&[head, tail].concat(), "").into()
}

/// The lines that have words, less the banners that test runners draw.
fn lines(text: &str) -> impl Iterator<Item = &str> {
    let lines = text.split(['\n', '\r']).map(str::trim);
    lines.filter(|line| line.contains(char::is_alphabetic) && !line.starts_with("==="))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_line_that_names_the_error_is_seldom_the_first() {
        let cases = [
            (
                "Traceback (most recent call last):\n  raise KeyError(\"Error: x\")\nKeyError: 'tide'",
                "KeyError: 'tide'",
            ),
            (
                "   Compiling failure v0.1\n\x1b[31merror[E0308]\x1b[0m: bad types",
                "error[E0308]: bad types",
            ),
            (
                "> app test\nError: bad module\n  at x {\n  code: 'ERR_BAD'\n}",
                "[ERR_BAD] Error: bad module",
            ),
            ("starting\nsh: 1: tsc: not found", "sh: 1: tsc: not found"),
            ("正在连接\n连接数据库失败", "连接数据库失败"),
        ];
        for (output, line) in cases {
            assert_eq!(named(output).as_deref(), Some(line));
        }
        assert_eq!(named("12 passed\n0 errors"), None);
        let long = format!("{}fatal: no remote\n", "copied a file\n".repeat(20_000));
        assert_eq!(named(&long).as_deref(), Some("fatal: no remote"));
    }
}
