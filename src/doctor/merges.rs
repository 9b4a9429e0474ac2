//! Checks of what git or a sync tool left from a merge.

use super::{Finding, Remedy};
use crate::sharing;
use crate::store::conflict_copy;
use crate::store::root::Root;
use crate::text::conflicts;

pub(super) fn copies(root: &Root) -> impl Iterator<Item = Finding> {
    sharing::conflict_copies(root).into_iter().map(move |copy| {
        let path = conflict_copy::original(&copy).unwrap_or_default();
        let message = format!("{copy} is another machine's version of {path}");
        let chinese = format!("{copy} 是 {path} 在另一台机器上的版本");
        if sharing::can_fold(root, &copy) {
            Finding::advice("conflict-copy", message).in_chinese(chinese).mended_by(Remedy::Settle)
        } else {
            let message =
                message + ", and is not searched; take what you want from it, and delete it";
            Finding::advice("conflict-copy", message)
                .in_chinese(chinese + "，不会被搜索；请取出需要的内容后删除它")
        }
    })
}

pub(super) fn markers(path: &str, text: &str) -> Option<Finding> {
    conflicts::has_markers(text).then(|| {
        let message = format!(
            "{path} has git's conflict markers; both sides are read until you take the markers out"
        );
        Finding::advice("conflict-markers", message)
            .in_chinese(format!("{path} 里有 git 的冲突标记；删除标记之前，两边的内容都会被读取"))
    })
}
