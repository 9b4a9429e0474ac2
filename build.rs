//! Turns the language files and the messages into tables, so that no process has to read them when it starts.
//!
//! `src/text/languages/mod.rs` describes the files.

mod build {
    pub mod catalogue;
    pub mod file;
    pub mod languages;
    pub mod phrases;
    pub mod words;
}

#[path = "src/text/words/key.rs"]
mod key;

use std::path::PathBuf;
use std::{env, fs, io};

use build::file::LanguageFile;
use build::{catalogue, languages, phrases, words};

const FOLDER: &str = "src/text/languages/data";
const MESSAGES: &str = "locales/zh";

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed={FOLDER}");
    println!("cargo::rerun-if-changed={MESSAGES}");
    let files = LanguageFile::all_in(FOLDER)?;
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets it"));
    fs::write(out.join("catalogue.rs"), catalogue::table(MESSAGES)?)?;
    fs::write(out.join("phrases.rs"), phrases::classes(&files))?;
    fs::write(out.join("languages.rs"), languages::tables(&files))?;
    fs::write(out.join("lists.rs"), words::lists(&files))?;
    fs::write(out.join("irregular.rs"), words::irregular(&files))?;
    fs::write(out.join("sections.rs"), sections(&files))
}

/// The sections that their readers parse for themselves, each in English and in Chinese.
fn sections(files: &[LanguageFile]) -> String {
    let section = |name: &str| {
        let [english, chinese] = ["en", "zh"].map(|code| {
            let file = files.iter().find(|file| file.code == code).expect("both have a file");
            Vec::from_iter(file.lines(name)).join("\n")
        });
        format!(
            "pub(crate) const {}: LanguageSection = LanguageSection {{ english: {english:?}, chinese: {chinese:?} }};\n",
            name.to_uppercase()
        )
    };
    ["related", "sameness", "names", "discretion"].map(section).concat()
}
