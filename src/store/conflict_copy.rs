//! The names under which sync tools keep the losing version of a file that two machines changed.

const SYNCTHING: &str = ".sync-conflict-";
/// Dropbox and Nextcloud put one of these phrases in brackets, with a name and a date.
const IN_BRACKETS: [&str; 3] = ["conflicted copy", "冲突副本", "衝突複本"];

/// The path of the file that `path` is a conflict copy of.
pub(crate) fn original(path: &str) -> Option<String> {
    let (folder, name) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
    if let Some((stem, _)) = name.split_once(SYNCTHING) {
        let (_, last) = name.rsplit_once(SYNCTHING)?;
        return Some(format!("{folder}{stem}{}", last.find('.').map_or("", |dot| &last[dot..])));
    }
    let (inside, extension) = name.rsplit_once(')')?;
    let words = IN_BRACKETS.iter().find_map(|words| inside.find(words))?;
    let stem = inside[..inside[..words].rfind('(')?].trim_end();
    Some(format!("{folder}{stem}{extension}"))
}

pub(crate) fn is_one(path: &str) -> bool {
    // Every sweep asks this of every file, so the cheap test comes first.
    (path.contains(SYNCTHING) || path.contains(')')) && original(path).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_tools_name_leads_to_the_original() {
        for name in [
            "a.b.sync-conflict-20260304-101500-ABCDEFG.md",
            "a.b.sync-conflict-20260304-101500-ABCDEFG.sync-conflict-20260305-101500-HIJKLMN.md",
            "a.b (Ines's conflicted copy 2026-03-04 (1)).md",
            "a.b (小林 的冲突副本 2026-03-04).md",
        ] {
            assert_eq!(original(&format!("memory/{name}")).as_deref(), Some("memory/a.b.md"));
        }
        assert_eq!(original("memory/sync conflicts (notes).md"), None);
    }
}
