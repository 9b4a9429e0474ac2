//! The block between `---` lines at the top of a note.
//!
//! Agents type it by hand and it often isn't valid YAML, so the few keys that matter are read line
//! by line, which a stray colon or quote can't break.

use jiff::civil::Date;

use super::{dates, markdown};

#[derive(Debug, Default)]
pub(crate) struct FrontMatter {
    pub name: Option<String>,
    pub description: Option<String>,
    pub topic_type: Option<String>,
    pub date: Option<Date>,
    pub tags: Vec<String>,
    /// The keys that say which names and memories are a topic's, each with its value.
    pub page: Vec<(String, String)>,
    /// The description and any other free text, each with its line, counted from 0.
    pub described: Vec<(usize, String)>,
    /// The lines of the block, fences included.
    pub lines: std::ops::Range<usize>,
}

/// Reads the front matter, if there is any, and blanks its lines.
pub(crate) fn take(lines: &mut [&str]) -> FrontMatter {
    let mut front = FrontMatter::default();
    let is_fence = |line: &&str| line.trim_end() == "---";
    let start = lines
        .iter()
        .position(|line| !line.trim().is_empty())
        .filter(|start| is_fence(&lines[*start]));
    let Some(start) = start else { return front };
    let Some(length) = lines[start + 1..].iter().position(is_fence) else { return front };
    let end = start + 1 + length;
    // Two rules with prose between them are not front matter.
    let opens_with_key = lines[start + 1..end]
        .iter()
        .find(|line| !line.trim().is_empty())
        .and_then(|line| key(line));
    if opens_with_key.is_none() {
        return front;
    }
    let mut entries: Vec<(usize, String, String)> = Vec::new();
    for (number, line) in lines.iter().enumerate().take(end).skip(start + 1) {
        match (key(line), entries.last_mut()) {
            (Some((key, value)), _) => {
                entries.push((number, key.to_lowercase(), value.to_string()))
            }
            (None, Some((.., value))) => match markdown::after_list_marker(line.trim()) {
                Some(element) => *value += &format!(", {element}"),
                None => *value += &format!(" {}", line.trim()),
            },
            (None, None) => {}
        }
    }
    entries.into_iter().for_each(|(line, key, value)| front.set(line, &key, &value));
    front.lines = start..end + 1;
    lines[start..=end].fill("");
    front
}

impl FrontMatter {
    fn set(&mut self, line: usize, key: &str, value: &str) {
        let value = unquote(value.trim_start_matches(['>', '|', ',', '-']).trim());
        match key {
            _ if value.is_empty() => {}
            "name" | "title" | "名称" | "标题" => self.name = Some(value),
            "type" | "类型" => self.topic_type = Some(value),
            "created" | "date" | "日期" | "创建" => self.date = dates::parse(&value).ok(),
            "aliases" | "alias" | "别名" => self.page.push(("aliases".into(), value)),
            "kept-by" if value == "otolith" => self.page.push((key.into(), value)),
            "block" if ["off", "false", "no"].contains(&&*value.to_lowercase()) => {
                self.page.push((key.into(), value))
            }
            "memories" | "except" => self.page.push((key.into(), value)),
            "updated" | "modified" => {}
            "tags" | "标签" => {
                let tags = value.trim_matches(['[', ']']).split([',', '，']);
                let tags = tags.map(|tag| tag.trim_matches([' ', '"', '\'', '#']).to_string());
                self.tags = tags.filter(|tag| !tag.is_empty()).collect();
            }
            "description" | "描述" => {
                self.described.push((line, value.clone()));
                self.description = Some(value);
            }
            _ => self.described.push((line, format!("{key}: {value}"))),
        }
    }
}

fn key(line: &str) -> Option<(&str, &str)> {
    let (key, value) = line.split_once([':', '：'])?;
    let is_key = key.starts_with(char::is_alphabetic)
        && key.chars().all(|c| c.is_alphanumeric() || "_-".contains(c));
    is_key.then(|| (key, value.trim()))
}

fn unquote(value: &str) -> String {
    let single = || Some(value.strip_prefix('\'')?.strip_suffix('\'')?.replace("''", "'"));
    serde_json::from_str(value).ok().or_else(single).unwrap_or_else(|| value.to_string())
}
