//! Reading memU-lite's overview, `memory/MEMORY.md`.

use std::collections::HashSet;

use crate::store::item::looks_like_id;

pub(crate) const OVERVIEW: &str = "memory/MEMORY.md";

/// The examples that memU-lite's installer plants: each title, and the overview's text after it.
const PLANTED: [(&str, &str); 2] =
    [("开发偏好", "Python/JavaScript，简洁代码风格"), ("用户信息", "开发者")];
/// A longer line says more than a pointer to an item does.
const HOOK_CHARACTERS: usize = 40;

/// Blanks the counters, the table, and the short lines that only retell an item of the table or a
/// planted example. Whatever else the owner wrote stays.
pub(crate) fn blank_boilerplate(lines: &mut [&str]) {
    let titles: HashSet<&str> = lines.iter().filter_map(|line| title_in_row(line)).collect();
    for line in lines {
        let words = line.trim_matches(|c: char| !c.is_alphanumeric());
        let hook = words
            .split_once([':', '：'])
            .or(words.split_once(" - "))
            .map(|(title, rest)| (title, rest.trim()));
        let retells = hook.is_some_and(|(title, rest)| {
            PLANTED.contains(&(title, rest))
                || titles.contains(title) && rest.chars().count() <= HOOK_CHARACTERS
        });
        let is_stock = ["最后更新", "记忆总数", "此文件由 memU-lite"]
            .iter()
            .any(|start| words.starts_with(start))
            || ["暂无", "暂无记录"].contains(&words);
        if retells || is_stock || title_in_row(line).is_some() {
            *line = "";
        }
    }
}

fn title_in_row(line: &str) -> Option<&str> {
    let mut cells = line.trim_start().strip_prefix('|')?.split('|').map(str::trim);
    cells.next().filter(|id| looks_like_id(id)).and(cells.nth(1))
}
