//! One language's file, by sections.

use std::{fs, io};

const SECTIONS: [&str; 8] =
    ["language", "words", "irregular", "related", "phrases", "sameness", "names", "discretion"];

pub struct LanguageFile {
    /// As in ISO 639-1.
    pub code: String,
    /// Each line but blank ones and comments, after the name of its section.
    lines: Vec<(&'static str, String)>,
}

impl LanguageFile {
    /// English comes first, and the rest in the order of their codes.
    pub fn all_in(folder: &str) -> io::Result<Vec<Self>> {
        let mut files = Vec::new();
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            if let Some(code) = entry.file_name().to_string_lossy().strip_suffix(".txt") {
                files.push(Self::read(code, &fs::read_to_string(entry.path())?));
            }
        }
        files.sort_by_key(|file| (file.code != "en", file.code.clone()));
        Ok(files)
    }

    fn read(code: &str, text: &str) -> Self {
        let (mut section, mut lines) = (None, Vec::new());
        for line in text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
            match line.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
                Some(name) => section = SECTIONS.into_iter().find(|known| *known == name),
                None => lines.push((
                    section.unwrap_or_else(|| panic!("{code}.txt: no known section has {line:?}")),
                    line.into(),
                )),
            }
        }
        Self { code: code.into(), lines }
    }

    pub fn lines(&self, section: &str) -> impl Iterator<Item = &str> {
        self.lines.iter().filter(move |(own, _)| *own == section).map(|(_, line)| line.as_str())
    }

    /// Each entry of a section whose lines are `class: entry, entry`, after its class.
    pub fn entries(&self, section: &str) -> impl Iterator<Item = (&str, &str)> {
        self.lines(section).flat_map(|line| {
            let (class, entries) = line
                .split_once(": ")
                .unwrap_or_else(|| panic!("{}.txt: {line:?} names no class", self.code));
            entries.split(", ").map(move |entry| (class, entry.trim()))
        })
    }

    pub fn class(&self, section: &str, class: &str) -> impl Iterator<Item = &str> {
        self.entries(section).filter(move |(own, _)| *own == class).map(|(_, entry)| entry)
    }
}
