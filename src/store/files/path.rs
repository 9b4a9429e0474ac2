//! Relative paths from sources that can't be trusted.

/// The path with `/` between its names and no `.` among them, or `None` if it could lead outside.
pub(crate) fn plain_path(path: &str) -> Option<String> {
    relative_path(path).filter(|path| can_exist(path))
}

/// As [`plain_path`], for a path from any system. It must pass [`can_exist`] before it is opened.
pub(crate) fn relative_path(path: &str) -> Option<String> {
    let has_drive = matches!(path.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic());
    if has_drive || path.starts_with(['/', '\\']) || path.contains('\0') {
        return None;
    }
    let names: Vec<&str> =
        path.split(['/', '\\']).filter(|name| !matches!(*name, "" | ".")).collect();
    (!names.contains(&"..")).then(|| names.join("/"))
}

/// Whether this system can have a file at exactly that relative path.
pub(crate) fn can_exist(path: &str) -> bool {
    !cfg!(windows) || path.split('/').all(suits_windows)
}

/// Windows drops a name's last dots and spaces, takes a colon for a drive or a stream, and has its
/// devices in every folder, under any extension.
fn suits_windows(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or(name).trim_end().to_ascii_uppercase();
    let port = stem.strip_prefix("COM").or(stem.strip_prefix("LPT"));
    let is_port = port.is_some_and(|number| number.parse().is_ok_and(char::is_numeric));
    let is_device = is_port || ["CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"].contains(&&*stem);
    let is_illegal = |c: char| c < ' ' || r#"<>:"|?*"#.contains(c);
    !(is_device || name.contains(is_illegal) || name.ends_with(['.', ' ']))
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

    #[test]
    fn names_that_windows_would_misread_are_known() {
        for name in ["09:30.md", "why?.md", "aux.md", "Com1.tar.gz", "nul .md", "end.", ".. "] {
            assert!(!suits_windows(name), "{name}");
            assert_eq!(plain_path(&format!("memory/{name}")).is_none(), cfg!(windows), "{name}");
        }
        for name in ["console.md", "com10.md", "topic-aux.md", ".decisions", "为什么？.md"] {
            assert!(suits_windows(name), "{name}");
        }
    }
}
