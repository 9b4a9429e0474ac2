//! From an export's conversations to the raw layer, by the same rules as a transcript's.

use std::collections::{BTreeMap, BTreeSet};

use jiff::ZonedDateTime;

use super::event::{self, TranscriptRecord};
use super::excluded::Excluded;
use super::owners::Owners;
use super::privacy::Withdrawal;
use super::thread::{Chat, Follower, KeptMessage, Rules, Thread};
use super::writer::RawWriter;
use crate::chat_exports::{Export, ExportedChat, ExportedMessage};
use crate::progress::Resumable;
use crate::projects::ProjectFinder;
use crate::store::forgotten::Forgotten;
use crate::store::lock::JobLock;
use crate::store::root::Root;
use crate::{Progress, Result};

/// What one file gave.
#[derive(Debug, Default, Clone, Copy)]
pub(crate) struct Tally {
    /// How many conversations had a new message.
    pub conversations: usize,
    pub messages: usize,
    /// The messages that are stored already, or were forgotten.
    pub known: usize,
}

#[derive(Default)]
pub(crate) struct Brought {
    /// By the file's name.
    pub files: BTreeMap<String, Tally>,
    /// The raw files that were written.
    pub paths: BTreeSet<String>,
    pub warnings: Vec<String>,
}

/// What the workspace does for an import that is no dry run.
pub(crate) trait Keeper {
    /// Called before the first new message is stored.
    fn back_up(&mut self) -> Result<()>;
    /// Takes back what an earlier export stored and the owner withdrew later. Returns warnings.
    fn take_back(&mut self, withdrawal: &Withdrawal) -> Result<Vec<String>>;
}

/// Stores an export's new messages. With no `keeper` it only counts them.
pub(crate) fn bring(
    root: &Root,
    export: &mut Export,
    now: &ZonedDateTime,
    progress: &dyn Progress,
    mut keeper: Option<&mut dyn Keeper>,
) -> Result<Brought> {
    // The writer trusts what it has read of the raw layer, so no scan may run beside it.
    let _alone = keeper.is_some().then(|| JobLock::acquire(root, "capture")).transpose()?;
    let mut writer = RawWriter::new(root, now);
    writer.is_dry = keeper.is_none();
    let (forgotten, projects) = (Forgotten::load(root)?, ProjectFinder::new(root, None, false));
    let (owners, excluded) = (Owners::default(), Excluded::new(&[], &Default::default())?);
    let (mut brought, mut left_out, mut unknown) = (Brought::default(), 0, 0);
    let (progress, mut is_backed_up) = (Resumable::new(progress), false);
    let others = export.each_conversation(&progress, |file, conversation| {
        unknown += conversation.messages.iter().filter(|said| said.is_unknown).count();
        let id = conversation.id.clone();
        let rules = Rules {
            chat: Chat::default(),
            owners: &owners,
            excluded: &excluded,
            projects: &projects,
            named: true,
            actions: false,
            conversation: &id,
            now,
        };
        let (mut found, withdrawals) = follow(conversation, rules, &mut writer)?;
        for withdrawal in &withdrawals {
            let mut is_stored = false;
            for KeptMessage { message, .. } in
                found.iter().filter(|it| withdrawal.covers(&it.message))
            {
                is_stored |= writer.has(message)?;
            }
            if let Some(keeper) = keeper.as_mut().filter(|_| is_stored) {
                writer.withdraw(withdrawal);
                brought.warnings.extend(keeper.take_back(withdrawal)?);
            }
            found.retain_mut(|found| withdrawal.spares(&mut found.message));
        }
        let tally = brought.files.entry(file.into()).or_default();
        let before = tally.messages;
        for found in found {
            let is_stored = writer.has(&found.message)?;
            if !is_stored && forgotten.has_message(&found.message.conversation, &found.message.id) {
                (left_out, tally.known) = (left_out + 1, tally.known + 1);
                continue;
            }
            if is_stored {
                tally.known += 1;
            } else {
                tally.messages += 1;
                if let Some(keeper) = keeper.as_mut().filter(|_| !is_backed_up) {
                    progress.interrupted_by(|| keeper.back_up())?;
                    is_backed_up = true;
                }
            }
            writer.offer_exported(found)?;
        }
        tally.conversations += usize::from(tally.messages > before);
        Ok(())
    })?;
    writer.flush()?;
    let notes = [
        (others, t!("conversations left out because they are other people's")),
        (left_out, t!("messages left out because they were forgotten here")),
        (
            unknown,
            t!("messages left out because otolith doesn't know their kind of author or content"),
        ),
        (writer.captured.masked, t!("messages in which a secret was masked")),
    ];
    let notes = notes.iter().filter(|(count, _)| *count > 0);
    brought.warnings.extend(notes.map(|(count, note)| format!("{note}: {count}")));
    brought.warnings.append(&mut writer.captured.warnings);
    Ok(Brought { paths: writer.captured.paths, ..brought })
}

/// The messages that may be kept when each is said, and what later ones take back of them.
fn follow(
    ExportedChat { host, id, started, messages, .. }: ExportedChat,
    rules: Rules,
    writer: &mut RawWriter,
) -> Result<(Vec<KeptMessage>, Vec<Withdrawal>)> {
    let (zone, mut all) = (rules.now.time_zone(), Vec::new());
    let mut follower = Follower::new(Thread::default(), rules);
    let opening = TranscriptRecord {
        conversation: Some(&id),
        time: Some(&started),
        ..TranscriptRecord::default()
    };
    follower.follow_record(host, opening, false, 0);
    for (ExportedMessage { id, time, events, is_final, forgets, .. }, position) in
        messages.into_iter().zip(1..)
    {
        // The service's own messages at the top may bear the time of the export.
        let time =
            Some(&time).filter(|it| !events.is_empty() && event::parse_time(it, zone).is_some());
        let (id, is_final) = (Some(id), Some(is_final));
        let record = TranscriptRecord { id, time, is_final, events, ..TranscriptRecord::default() };
        let found = follower.follow_record(host, record, forgets, position);
        match found.last() {
            Some(last) if writer.tells_of_forgetting(&last.message)? => follower.strike_exchange(),
            _ => all.extend(found),
        }
    }
    Ok((all, follower.withdrawals))
}
