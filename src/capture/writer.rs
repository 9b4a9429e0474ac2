//! Appends the messages that the raw layer lacks, in batches.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{ToSpan, ZonedDateTime};

use super::cursors::LastCapture;
use super::privacy::Withdrawal;
use super::stored::{Key, Whereabouts, key};
use super::thread::KeptMessage;
use super::{Captured, Host};
use crate::Result;
use crate::store::files;
use crate::store::forgotten::{self, Forgotten};
use crate::store::item::id_in_name;
use crate::store::lock::WriteLock;
use crate::store::raw::{self, DayFile, Message};
use crate::store::root::Root;

/// Each day in a batch costs a sync, so batches are as large as memory comfortably allows.
const BATCH_BYTES: usize = 24 << 20;
/// What a waiting message takes besides its text.
const MESSAGE_OVERHEAD: usize = 400;

pub(super) struct RawWriter<'a> {
    /// Whether it only notes the messages, and writes nothing.
    pub is_dry: bool,
    root: &'a Root,
    now: &'a ZonedDateTime,
    /// The raw files that have not been read yet. `None` until there is a message to look for.
    unread: Option<BTreeSet<DayFile>>,
    /// Where the unread files' messages are, built when one is first sought beyond its own day.
    elsewhere: Option<Whereabouts>,
    /// The file of each day that is appended to.
    last_parts: HashMap<Date, DayFile>,
    /// The day that each message is stored under, or is about to be.
    known: HashMap<Key, Date>,
    /// How many results each known list of actions has.
    results: HashMap<Key, u32>,
    /// Messages that a crash may have cut short.
    unterminated: HashMap<Key, String>,
    batch: BTreeMap<Date, Vec<(Option<Host>, KeptMessage)>>,
    batch_bytes: usize,
    pub hosts: BTreeMap<Host, LastCapture>,
    pub captured: Captured,
}

impl<'a> RawWriter<'a> {
    pub fn new(root: &'a Root, now: &'a ZonedDateTime) -> Self {
        Self {
            is_dry: false,
            root,
            now,
            unread: None,
            elsewhere: None,
            last_parts: HashMap::new(),
            known: HashMap::new(),
            results: HashMap::new(),
            unterminated: HashMap::new(),
            batch: BTreeMap::new(),
            batch_bytes: 0,
            hosts: BTreeMap::new(),
            captured: Captured::default(),
        }
    }

    /// Takes a message, new or not, and returns the day that it is stored under.
    ///
    /// A message `appended` to a known transcript can be stored already only if a scan crashed, and
    /// then under its own date, so the rest of the history is left unread.
    pub fn offer(&mut self, host: Host, found: KeptMessage, appended: bool) -> Result<Date> {
        self.read_stored(&found.message, !(appended && found.dated))?;
        self.take(Some(host), found)
    }

    /// As [`Self::offer`], for a message that no host's transcript holds.
    pub fn offer_exported(&mut self, found: KeptMessage) -> Result<Date> {
        self.read_stored(&found.message, true)?;
        self.take(None, found)
    }

    /// Whether a message is stored, or about to be.
    pub fn has(&mut self, message: &Message) -> Result<bool> {
        self.read_stored(message, true)?;
        Ok(self.known.contains_key(&key(message)))
    }

    fn take(&mut self, host: Option<Host>, found: KeptMessage) -> Result<Date> {
        let key = key(&found.message);
        if let Some(path) = self.unterminated.remove(&key).filter(|_| !self.is_dry) {
            self.complete(&path, &found.message)?;
        }
        let results = found.message.results;
        if results > self.results.get(&key).copied().unwrap_or(0)
            && self.results.insert(key, results).is_some()
        {
            self.lengthen(self.known[&key], &found.message)?;
        }
        let day = match self.known.entry(key) {
            Entry::Occupied(stored) => return Ok(*stored.get()),
            Entry::Vacant(new) => {
                *new.insert(self.now.time_zone().to_datetime(found.message.time).date())
            }
        };
        if self.is_dry {
            return Ok(day);
        }
        self.batch_bytes += found.message.text.len() + MESSAGE_OVERHEAD;
        self.batch.entry(day).or_default().push((host, found));
        if self.batch_bytes > BATCH_BYTES {
            self.flush()?;
        }
        Ok(day)
    }

    /// Whether a message is a new reply that names a forgotten memory. A reply captured before the
    /// `forget` only told of saving the memory, and its exchange may hold other things.
    pub fn tells_of_forgetting(&mut self, message: &Message) -> Result<bool> {
        let words = message.text.split(|c: char| !c.is_ascii_alphanumeric() && c != '-');
        let ids = Vec::from_iter(words.filter_map(id_in_name));
        if message.role != raw::Role::Assistant || ids.is_empty() {
            return Ok(false);
        }
        let forgotten = Forgotten::load(self.root)?;
        if !ids.into_iter().any(|id| forgotten.has(&forgotten::Mark::Item(id)))
            || forgotten.has_message(&message.conversation, &message.id)
        {
            return Ok(false);
        }
        Ok(!self.has(message)?)
    }

    /// Applies a withdrawal to the messages that are still waiting, so that they never reach the disk.
    pub fn withdraw(&mut self, withdrawal: &Withdrawal) {
        for messages in self.batch.values_mut() {
            messages.retain_mut(|(_, found)| withdrawal.spares(&mut found.message));
        }
    }

    /// After `Ok`, every message offered so far is synced. Other writers get a turn after each day.
    pub fn flush(&mut self) -> Result<()> {
        let root = self.root;
        self.batch_bytes = 0;
        for (day, mut messages) in std::mem::take(&mut self.batch) {
            let lock = WriteLock::acquire(root)?;
            // Read under the lock, since a `forget` may have run since the scan began.
            let forgotten = Forgotten::load(root)?;
            messages.retain(|(_, found)| {
                !forgotten.has_message(&found.message.conversation, &found.message.id)
            });
            let texts = messages
                .iter()
                .map(|(_, found)| found.message.render(self.now.time_zone(), self.root.language()));
            let part = self.last_parts.entry(day).or_insert_with(|| DayFile::first(day));
            self.captured.paths.extend(raw::append(root, &lock, part, texts)?);
            messages.iter().for_each(|(host, found)| self.count(*host, found));
        }
        Ok(())
    }

    fn count(
        &mut self,
        host: Option<Host>,
        KeptMessage { message, masked, cut, .. }: &KeptMessage,
    ) {
        if message.role == raw::Role::Actions {
            return;
        }
        let captured = &mut self.captured;
        captured.messages += 1;
        captured.masked += usize::from(*masked);
        captured.newest = captured.newest.max(Some(message.time));
        if *cut {
            let citation = message.citation();
            captured.warnings.push(t!(
                "message {citation} is past the limit on size; its start was kept",
                citation
            ));
        }
        let Some(host) = host else { return };
        let last = LastCapture { captured: self.now.timestamp(), newest: message.time };
        let last = self.hosts.entry(host).or_insert(last);
        last.newest = last.newest.max(message.time);
    }

    /// Reads the raw files that are of a message's day under any time zone and, with `any_day`, the others that may hold it.
    fn read_stored(&mut self, message: &Message, any_day: bool) -> Result<()> {
        let unread = match &mut self.unread {
            Some(unread) => unread,
            None => {
                let parts = raw::parts(self.root)?;
                self.last_parts = parts.iter().map(|part| (part.day, part.clone())).collect();
                self.unread.insert(parts.into_iter().collect())
            }
        };
        let day = TimeZone::UTC.to_datetime(message.time).date();
        let [first, end] = [-1, 2].map(|days| DayFile::first(day.saturating_add(days.days())));
        let mut due: Vec<DayFile> = unread.extract_if(first..end, |_| true).collect();
        if any_day && self.elsewhere.is_none() {
            self.elsewhere = Some(Whereabouts::read(self.root, unread.iter().cloned().collect())?);
        }
        let others = self.elsewhere.iter().filter(|_| any_day).flat_map(|all| all.of(message));
        due.extend(others.filter_map(|part| unread.take(part)));
        due.iter().try_for_each(|part| self.read_part(part))
    }

    /// A file that can't be read stops the scan: taking it for empty would store its messages twice.
    fn read_part(&mut self, part: &DayFile) -> Result<()> {
        let root = self.root;
        let Some(file) = files::read(&root.join(&part.path))? else { return Ok(()) };
        if !self.is_dry && raw::ends_in_scrap(&file.text) {
            raw::trim_scrap(root, &WriteLock::acquire(root)?, &part.path)?;
        }
        for stored in raw::parse(&file.text) {
            let key = key(&stored.message);
            self.known.insert(key, part.day);
            self.results
                .extend((stored.message.results > 0).then_some((key, stored.message.results)));
            if !stored.is_terminated() {
                self.unterminated.insert(key, part.path.clone());
            }
        }
        Ok(())
    }

    /// Puts a list of actions in place of the shorter one that was stored while the agent worked.
    fn lengthen(&mut self, day: Date, message: &Message) -> Result<()> {
        self.flush()?;
        let root = self.root;
        let _lock = WriteLock::acquire(root)?;
        if Forgotten::load(root)?.has_message(&message.conversation, &message.id) {
            return Ok(());
        }
        let render = |it: &Message| it.render(self.now.time_zone(), self.root.language());
        for part in raw::parts(root)?.into_iter().filter(|part| part.day == day) {
            let replace = |text: &str| Ok(raw::with_replaced(text, message, render));
            if files::update(&root.join(&part.path), replace)? {
                self.captured.paths.insert(part.path);
            }
        }
        Ok(())
    }

    fn complete(&mut self, path: &str, message: &Message) -> Result<()> {
        let root = self.root;
        let lock = WriteLock::acquire(root)?;
        let whole = message.render(self.now.time_zone(), self.root.language());
        if !Forgotten::load(root)?.has_message(&message.conversation, &message.id)
            && raw::complete(root, &lock, path, message, &whole)?
        {
            self.captured.paths.insert(path.into());
        }
        Ok(())
    }
}
