//! Relative paths from sources that can't be trusted.

/// The path with `/` between its names and no `.` among them, or `None` if it could lead outside.
pub(crate) fn plain_path(path: &str) -> Option<String> {
    let has_drive = matches!(path.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic());
    if has_drive || path.starts_with(['/', '\\']) || path.contains('\0') {
        return None;
    }
    let names: Vec<&str> =
        path.split(['/', '\\']).filter(|name| !matches!(*name, "" | ".")).collect();
    // Windows drops a name's last dots and spaces, and takes a colon for a drive or a stream.
    let misleads = |name: &str| cfg!(windows) && (name.contains(':') || name.ends_with(['.', ' ']));
    names.iter().all(|name| *name != ".." && !misleads(name)).then(|| names.join("/"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_paths_that_stay_inside_pass() {
        assert_eq!(plain_path("./memory//a..b.md").unwrap(), "memory/a..b.md");
        assert_eq!(plain_path("CORE\\soul.md").unwrap(), "CORE/soul.md");
        for path in ["/etc/a", "\\a", "C:a", "memory/../../a", "memory\\..\\a", "a\0b"] {
            assert_eq!(plain_path(path), None, "{path}");
        }
    }
}
