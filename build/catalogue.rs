//! The Chinese messages, as a table that is sorted by their English.

use std::collections::BTreeMap;
use std::{fs, io};

use polib::po_file;

pub fn table(folder: &str) -> io::Result<String> {
    let mut messages = BTreeMap::new();
    for file in fs::read_dir(folder)? {
        let path = file?.path();
        if path.extension().is_none_or(|extension| extension != "po") {
            continue;
        }
        let wrong = |why: String| io::Error::other(format!("{}: {why}", path.display()));
        for message in po_file::parse(&path).map_err(|cause| wrong(cause.to_string()))?.messages() {
            let chinese = message.msgstr().map_err(|cause| wrong(cause.to_string()))?;
            let other = messages.insert(message.msgid().to_string(), chinese.to_string());
            if other.is_some_and(|other| other != chinese) {
                return Err(wrong(format!("{:?} has two translations", message.msgid())));
            }
        }
    }
    Ok(format!("&{:?}", Vec::from_iter(messages)))
}
