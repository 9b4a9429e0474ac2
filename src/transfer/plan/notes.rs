//! What of an imported note is new here, and where that goes.

use std::collections::HashSet;

use super::{FileReport, ImportPlan, aside};
use crate::Result;
use crate::hash::short_hash;
use crate::store::daily_log::{self, entries};
use crate::store::root::{self, Root};
use crate::store::{copies, files, memory_file, raw};
use crate::text::{markdown, marks, secrets};
use crate::transfer::decided::Overruling;

/// The citations of the messages that the raw layer has.
pub(super) fn stored_messages(root: &Root) -> Result<HashSet<String>> {
    let mut stored = HashSet::new();
    for part in raw::parts(root)? {
        let text = files::read(&root.join(&part.path))?.map(|file| file.text).unwrap_or_default();
        stored.extend(raw::parse(&text).iter().map(|it| it.message.citation()));
    }
    Ok(stored)
}

/// The lines that say something, without marks.
fn said(text: &str) -> HashSet<String> {
    let text = marks::without_links(&secrets::mask(&memory_file::without_block(text)).text);
    let lines = text
        .lines()
        .filter(|line| markdown::heading(line).is_none() && !line.starts_with(marks::DIGEST));
    lines.map(markdown::one_line).filter(|line| !line.is_empty()).collect()
}

impl ImportPlan {
    /// Plans a note, and returns the reason if there is nothing to do. Our own messages and entries
    /// join the day's file. The rest never overwrites or extends a note: if its path is taken, it
    /// goes aside.
    pub(super) fn add_note(
        &mut self,
        root: &Root,
        (ours, stored): (&Overruling, &HashSet<String>),
        path: String,
        text: &str,
        report: &mut FileReport,
    ) -> Option<String> {
        let text =
            secrets::mask(&memory_file::without_block(&text.replace('\0', ""))).text.into_owned();
        if text.trim().is_empty() {
            return Some(t!("it is empty").into());
        }
        let exists = |path: &str| root.join(path).symlink_metadata().is_ok();
        let there =
            |path: &str| files::read(&root.join(path)).ok().flatten().map(|file| said(&file.text));
        let digest = short_hash(&format!("{path}\n{}", markdown::one_line(&text)));
        let (is_taken, warned) = (exists(&path), self.warnings.len());
        let rest = match root::is_under(&path, root::RAW) {
            true => self.without_messages(ours, stored, &path, &text, is_taken),
            false => self.without_memories(ours, &path, &text, is_taken),
        };
        let is_joined =
            self.entries.iter().any(|it| it.path == path) || self.messages.contains_key(&path);
        report.to = is_joined.then(|| path.clone());
        let reason = if self.warnings.len() > warned {
            t!("what is new in it was left out")
        } else {
            t!("the workspace has it already")
        };
        let done = |reason: &str| (!is_joined).then(|| reason.to_string());

        let (lines, own) = (said(&rest), there(&path));
        let says_it = |path: &str| there(path).is_some_and(|own| lines.is_subset(&own));
        if says_it(&path)
            || lines.is_empty() && rest != text
            || self.ledger.brought.get(&digest).is_some_and(|path| exists(path))
        {
            return done(reason);
        }
        if !root::is_under(&path, root::RAW)
            && ours.may_have_erased(&path, own.is_some_and(|own| own.is_subset(&said(&text))))
        {
            self.warnings.push(t!(
                "lines of {path} were left out, as something was forgotten from it here",
                path
            ));
            return done(t!("something was forgotten from it here"));
        }
        let is_free = |path: &String| !exists(path) && !self.notes.contains_key(path);
        if !is_free(&path) && root::has_extension(&path, "json") {
            return done(t!("the workspace has a file of its own there"));
        }
        let (beside, numbered) =
            (aside(&path), (2..).map(|number| aside(&format!("{number}/{path}"))));
        let mut places = [path.clone(), beside].into_iter().chain(numbered);
        let free = places.find(|path| is_free(path) || says_it(path))?;
        if free != path {
            self.moved.insert(path, free.clone());
        }
        if exists(&free) {
            return done(reason);
        }
        report.to = Some(free.clone());
        self.notes.insert(free, (digest, rest));
        None
    }

    fn without_messages(
        &mut self,
        ours: &Overruling,
        stored: &HashSet<String>,
        path: &str,
        text: &str,
        is_taken: bool,
    ) -> String {
        let mut lines = Vec::from_iter(text.split_inclusive('\n'));
        let mut forgotten = 0;
        for raw::StoredMessage { message, lines: span, .. } in raw::parse(text) {
            let is_forgotten = ours.has_forgotten_message(&message);
            let is_new = !is_forgotten && !stored.contains(&message.citation());
            forgotten +=
                usize::from(is_forgotten && !self.source_marks.contains(&message.citation()));
            if is_new && is_taken {
                *self.messages.entry(path.into()).or_default() +=
                    &(lines[span.clone()].concat().trim_end().to_string() + "\n\n");
            }
            if !is_new || is_taken {
                lines[span].fill("");
            }
        }
        self.warnings.extend((forgotten > 0).then(|| {
            t!(
                "{path}: {forgotten} of its messages were left out, as they were forgotten here",
                path,
                forgotten
            )
        }));
        lines.concat()
    }

    fn without_memories(
        &mut self,
        ours: &Overruling,
        path: &str,
        text: &str,
        is_taken: bool,
    ) -> String {
        let joins = is_taken && daily_log::is_log_path(path);
        let mut gone = HashSet::new();
        for (_, entry) in entries::read(path, text) {
            let is_here = ours.memories.contains_key(&entry.id);
            let objection = ours.against(&entry).filter(|_| !is_here);
            if let Some(reason) = objection.filter(|_| !self.left_out.contains(&entry.id)) {
                self.leave_out(&entry, reason);
            }
            let is_new = !is_here && !self.left_out.contains(&entry.id);
            gone.extend((joins || !is_new).then(|| entry.id.clone()));
            self.entries.extend((joins && is_new).then_some(entry));
        }
        copies::followed(&entries::without(text, |id| gone.contains(id)), |of| {
            let is_out =
                of.id().is_some_and(|id| self.left_out.contains(id) || ours.has_forgotten(id));
            // In a note that goes aside, a copy would only repeat its original.
            (is_taken || is_out).then_some(None)
        })
    }
}
