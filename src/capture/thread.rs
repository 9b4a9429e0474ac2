//! Follows one conversation, and picks out the owner's words and the replies to them.

mod actions;

use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};
use std::path::Path;

use jiff::{Timestamp, ZonedDateTime};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::clean::{Cleaner, push_bounded};
use super::event::{self, Event, Prompt, TranscriptRecord};
use super::excluded::Excluded;
use super::owners::Owners;
use super::privacy::{self, Heard, PrivacyState, Withdrawal};
use super::work::Work;
use super::{Host, digest};
pub(super) use crate::hosts::event::Chat;
use crate::hosts::{Memo, forgetting};
use crate::projects::ProjectFinder;
use crate::store::raw::{Message, Role};
use crate::text::discretion::{Discretion, Echoes, without_private};
use crate::text::secrets::holds_identity_number;

/// Opens a prompt that asks the host's model to judge a batch.
const JUDGE_TAG: &str = "<otolith-judge";
const MOST_STRANGERS: usize = 20;

/// What stays the same while a transcript is read.
pub(super) struct Rules<'a> {
    pub chat: Chat,
    pub owners: &'a Owners,
    pub excluded: &'a Excluded,
    pub projects: &'a ProjectFinder<'a>,
    /// The owner named the file, and so vouches for its direct messages.
    pub named: bool,
    /// Whether what the agent did is kept.
    pub actions: bool,
    /// For a transcript that doesn't state its conversation.
    pub conversation: &'a str,
    pub now: &'a ZonedDateTime,
}

/// A conversation's state, as remembered between scans. It holds no text.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Thread {
    pub host: Option<Host>,
    #[serde(skip_serializing_if = "Option::is_none")]
    conversation: Option<String>,
    /// The parent conversation and the time of the fork. Older messages are copies from the parent.
    #[serde(skip_serializing_if = "Option::is_none")]
    fork: Option<(String, Timestamp)>,
    #[serde(skip_serializing_if = "Option::is_none")]
    project: Option<String>,
    /// Whether `project` is settled, even if as none.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    placed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    first_folder: Option<String>,
    /// The position of the record that names the branch.
    #[serde(skip_serializing_if = "Option::is_none")]
    branch_at: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    begun: Option<actions::Begun>,
    /// The latest time seen, which a message with no time takes.
    time: Option<Timestamp>,
    turn: Addressee,
    pub memo: Memo,
    confidence: PrivacyState,
    /// The position of the last reply, while the owner has yet to answer it.
    #[serde(skip_serializing_if = "Option::is_none")]
    replied_at: Option<u64>,
    /// The positions of the records that hold secrets. The values are read again, never stored.
    #[serde(skip_serializing_if = "VecDeque::is_empty")]
    pub secrets_at: VecDeque<u64>,
    /// Whether some message had neither ID nor time, and so was numbered from the start.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub counted: bool,
    /// Whether a longer list of owners could find more here.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub passed_over: bool,
    /// Whether a sender was known to be the owner.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub met_owner: bool,
    /// How many messages were skipped from each sender who may be the owner.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub strangers: BTreeMap<String, usize>,
}

impl Thread {
    /// For a transcript whose host and conversation are known before its first record.
    pub fn start_as(&mut self, host: Host, conversation: &str) {
        (self.host, self.conversation) = (Some(host), Some(conversation.into()));
    }
}

/// Whom the assistant is answering.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
enum Addressee {
    #[default]
    Nobody,
    Owner,
    /// The owner, with text from outside in view.
    Tainted,
    Other,
    /// Nobody, for the rest of the conversation.
    Unattended,
}

/// A message to keep.
pub(super) struct KeptMessage {
    pub message: Message,
    pub masked: bool,
    /// Whether the time is its own, and so the same at each reading.
    pub dated: bool,
    pub cut: bool,
    /// The position of its first record.
    pub position: u64,
}

pub(super) struct Follower<'a> {
    pub thread: Thread,
    rules: Rules<'a>,
    cleaner: Cleaner,
    repeats: HashMap<u128, u32>,
    echoes: Echoes,
    work: Work,
    branch: Option<String>,
    last_prompt: String,
    last_reply: String,
    /// The last folder that was found not to be excluded.
    folder: String,
    /// What the records so far took back. The caller empties it.
    pub withdrawals: Vec<Withdrawal>,
}

impl<'a> Follower<'a> {
    pub fn new(thread: Thread, rules: Rules<'a>) -> Self {
        Self {
            thread,
            rules,
            cleaner: Cleaner::default(),
            repeats: HashMap::new(),
            echoes: Echoes::default(),
            work: Work::default(),
            branch: None,
            last_prompt: String::new(),
            last_reply: String::new(),
            folder: String::new(),
            withdrawals: Vec::new(),
        }
    }

    pub fn is_unattended(&self) -> bool {
        self.rules.chat.unattended || self.thread.turn == Addressee::Unattended
    }

    /// The positions of the records from an earlier scan that [`Self::recall`] needs again.
    pub fn to_recall(&self) -> BTreeSet<u64> {
        let Thread { secrets_at, confidence, replied_at, .. } = &self.thread;
        let hidden = confidence.hidden_at.iter().map(|(position, _)| *position);
        secrets_at
            .iter()
            .copied()
            .chain(hidden)
            .chain(confidence.opened_at)
            .chain(*replied_at)
            .chain(self.thread.branch_at)
            .collect()
    }

    /// Learns the secrets and hidden words of a record that an earlier scan read.
    pub fn recall(&mut self, line: &Value, position: u64) {
        let record = self.thread.host.map(|host| host.read(line)).unwrap_or_default();
        if self.thread.branch_at == Some(position) {
            self.note_branch(&record, position);
        }
        for event in record.events {
            self.cleaner.learn_secrets(&event);
            if let Event::Reply(text) = &event
                && self.thread.replied_at == Some(position)
            {
                self.last_reply.clone_from(text);
            }
            if let Event::Prompt(prompt) = event {
                self.last_prompt = event::without_blocks(&prompt.text, &event::OWN_TAGS);
                let hidden = self.thread.confidence.hidden_at.iter();
                for (_, discretion) in hidden.filter(|(at, _)| *at == position) {
                    privacy::learn(&mut self.echoes, &self.last_prompt, *discretion);
                }
            }
        }
    }

    /// Takes the next record, which lies at `position`.
    pub fn follow(&mut self, line: &Value, position: u64) -> Vec<(Host, KeptMessage)> {
        self.thread.host = self.thread.host.or_else(|| Host::of(line));
        let Some(host) = self.thread.host else { return Vec::new() };
        let record = host.read_next(line, &mut self.thread.memo);
        self.note_folder(line);
        let found = self.follow_record(host.name(), record, forgetting::is_call(line), position);
        found.into_iter().map(|found| (host, found)).collect()
    }

    /// Takes a record that has been read. `forgets` says whether it has otolith forget something.
    pub fn follow_record(
        &mut self,
        host: &str,
        mut record: TranscriptRecord,
        forgets: bool,
        position: u64,
    ) -> Vec<KeptMessage> {
        let time = record.time.and_then(|time| event::parse_time(time, self.rules.now.time_zone()));
        self.note_setting(&record, time);
        if forgets {
            self.strike_exchange();
        }
        self.note_branch(&record, position);
        let mut found = Vec::new();
        let calls = record.events.iter().any(|event| matches!(event, Event::Call { .. }));
        let is_last = record.is_final == Some(true) && !calls;
        for (part, event) in std::mem::take(&mut record.events).into_iter().enumerate() {
            if self.cleaner.learn_secrets(&event) {
                push_bounded(&mut self.thread.secrets_at, position);
            }
            found
                .extend(self.follow_work(&event, &record, is_last, position).map(|(_, work)| work));
            let is_later_prompt =
                part > 0 && host == Host::OpenClaw.name() && matches!(event, Event::Prompt(_));
            let Some((role, text, tainted)) = self.take_turn(event) else { continue };
            let Some((text, private)) = self.discreetly(role, &text, tainted, time, position)
            else {
                continue;
            };
            let Some((text, masked, cut)) = self.cleaner.clean(&text) else { continue };
            let id = match &record.id {
                Some(id) if is_later_prompt => format!("{}.{part}", bounded(id)),
                Some(id) => bounded(id),
                None => self.make_id(role, record.time, &text),
            };
            let message = Message {
                host: host.into(),
                conversation: self.conversation_at(time).into(),
                time: self.thread.time.unwrap_or_else(|| self.rules.now.timestamp()),
                project: self.thread.project.clone(),
                branch: self.branch.clone().filter(|_| record.is_final != Some(false)),
                results: 0,
                id,
                role,
                tainted,
                private,
                is_final: record.is_final.filter(|_| role == Role::Assistant),
                text,
            };
            self.thread.confidence.note_kept(&message.id, message.time);
            found.push(KeptMessage { message, masked, dated: time.is_some(), cut, position });
        }
        // The prompt that ends an exchange may also take it back.
        found.retain_mut(|KeptMessage { message, .. }| {
            message.role != Role::Actions || self.withdrawals.iter().all(|it| it.spares(message))
        });
        found
    }

    /// Takes the exchange off the record, since a request to forget something usually repeats it.
    pub fn strike_exchange(&mut self) {
        if matches!(self.thread.turn, Addressee::Owner | Addressee::Tainted | Addressee::Nobody) {
            let conversation = self.conversation_at(self.thread.time).to_string();
            self.withdrawals.extend(self.thread.confidence.strike(&conversation));
        }
    }

    /// What may be kept of a message, and whether it is private.
    fn discreetly(
        &mut self,
        role: Role,
        text: &str,
        tainted: bool,
        time: Option<Timestamp>,
        position: u64,
    ) -> Option<(String, bool)> {
        let text = event::without_blocks(text, &event::OWN_TAGS);
        let open = without_private(&text).into_owned();
        let (discretion, kept) = match role {
            Role::Assistant | Role::Actions => self.thread.confidence.answer(&open, &self.echoes),
            Role::Owner if text.trim().is_empty() => return None,
            Role::Owner => {
                let conversation = self.conversation_at(time).to_string();
                let heard = Heard {
                    text: &text,
                    conversation: &conversation,
                    time: self.thread.time.unwrap_or_else(|| self.rules.now.timestamp()),
                    position,
                    forwarded: tainted,
                    previous: &self.last_prompt,
                };
                let (discretion, withdrawal) =
                    self.thread.confidence.hear(&heard, &mut self.echoes);
                self.withdrawals.extend(withdrawal);
                self.last_prompt = text;
                (discretion, open)
            }
        };
        let private = self.identifies(role, &kept, position) || discretion == Discretion::Private;
        (discretion != Discretion::Unrecorded).then_some((kept, private))
    }

    /// Whether a message holds a national ID number, if only as the answer to a question.
    fn identifies(&mut self, role: Role, text: &str, position: u64) -> bool {
        if role == Role::Assistant {
            if !text.trim().is_empty() {
                (self.thread.replied_at, self.last_reply) = (Some(position), text.into());
            }
            return holds_identity_number(text);
        }
        self.thread.replied_at = None;
        let asked = std::mem::take(&mut self.last_reply);
        let holds = holds_identity_number(text)
            || holds_identity_number(&format!("{asked}\n{text}")) && !holds_identity_number(&asked);
        if holds {
            self.thread.confidence.turn_private();
        }
        holds
    }

    /// Once the agent has been in an excluded folder, any later reply may tell of it.
    fn note_folder(&mut self, line: &Value) {
        let folder = line["cwd"].as_str().or(line["payload"]["cwd"].as_str());
        if let Some(folder) = folder.filter(|folder| *folder != self.folder) {
            self.folder = folder.into();
            self.thread.first_folder.get_or_insert_with(|| bounded(folder));
            if self.rules.excluded.has(Path::new(folder)) {
                self.thread.turn = Addressee::Unattended;
            }
        }
    }

    fn note_setting(&mut self, record: &TranscriptRecord, time: Option<Timestamp>) {
        let thread = &mut self.thread;
        thread.time = time.or(thread.time);
        if thread.conversation.is_none() {
            thread.conversation = record.conversation.filter(|id| !id.is_empty()).map(bounded);
        }
        thread.fork = thread.fork.take().or_else(|| record.forked_from.map(bounded).zip(time));
        // The first folder is the project; later ones are where the agent went in it.
        if let Some(folder) = record.folder.filter(|folder| !thread.placed && !folder.is_empty())
            && thread.turn != Addressee::Unattended
            && !record.events.contains(&Event::Unattended)
        {
            let project = self.rules.projects.project_of(Path::new(folder), record.remote);
            (thread.project, thread.placed) = (project.map(|project| project.name), true);
        }
    }

    fn conversation_at(&self, time: Option<Timestamp>) -> &str {
        match &self.thread.fork {
            Some((parent, forked)) if time.is_some_and(|time| time < *forked) => parent,
            _ => self.thread.conversation.as_deref().unwrap_or(self.rules.conversation),
        }
    }

    fn answers_owner(&self) -> bool {
        let turn = self.thread.turn;
        matches!(turn, Addressee::Owner | Addressee::Tainted)
            || turn == Addressee::Nobody && !self.rules.chat.group
    }

    /// The speaker, text and taint of an event that is to be kept.
    fn take_turn(&mut self, event: Event) -> Option<(Role, String, bool)> {
        let in_group = self.rules.chat.group;
        let turn = self.thread.turn;
        let answers_owner = self.answers_owner();
        self.thread.turn = match event {
            _ if turn == Addressee::Unattended => turn,
            Event::Prompt(prompt)
                if !prompt.text.trim_start().starts_with(JUDGE_TAG) && self.is_owners(&prompt) =>
            {
                let stays_tainted = prompt.mid_turn && turn == Addressee::Tainted;
                let with_others =
                    in_group || prompt.in_group || prompt.quotes_others || stays_tainted;
                self.thread.turn = if with_others { Addressee::Tainted } else { Addressee::Owner };
                return Some((Role::Owner, prompt.text, prompt.forwarded));
            }
            Event::Reply(text) if answers_owner => {
                return Some((Role::Assistant, text, turn == Addressee::Tainted));
            }
            Event::Prompt(_) | Event::Noise => Addressee::Other,
            Event::Taint if answers_owner => Addressee::Tainted,
            Event::Reset => {
                self.thread.confidence.reset();
                self.echoes = Echoes::default();
                Addressee::Nobody
            }
            Event::Unattended => Addressee::Unattended,
            Event::Reply(_) | Event::ToolResult(_) | Event::Taint => turn,
            Event::Call { .. } | Event::Outcome { .. } => turn,
        };
        None
    }

    fn is_owners(&mut self, prompt: &Prompt) -> bool {
        let (rules, thread) = (&self.rules, &mut self.thread);
        let direct = !(prompt.in_group || rules.chat.group);
        let Some(mut sender) = prompt.sender.clone() else { return prompt.vouched || direct };
        sender.channel = sender.channel.or_else(|| rules.chat.channel.clone());
        let is_known = prompt.vouched || rules.owners.include(&sender);
        thread.met_owner |= is_known;
        if is_known || rules.named && direct {
            return true;
        }
        thread.passed_over = true;
        let listing = sender.listing();
        let has_room =
            thread.strangers.len() < MOST_STRANGERS || thread.strangers.contains_key(&listing);
        if has_room && (direct || rules.owners.0.is_empty()) {
            *thread.strangers.entry(listing).or_default() += 1;
        }
        false
    }

    /// An ID for a message that has none, made from the masked text so that it reveals no password.
    fn make_id(&mut self, role: Role, time: Option<&Value>, text: &str) -> String {
        let stamp = time.map(Value::to_string).unwrap_or_default();
        let mut content = digest([&role.to_string(), &stamp, text]);
        if time.is_none() {
            self.thread.counted = true;
            let repeats = self.repeats.entry(content).or_default();
            content = content.wrapping_add(u128::from(*repeats));
            *repeats += 1;
        }
        format!("{:016x}", content as u64)
    }
}

/// An ID goes on every message's marker, so a very long one is replaced by its digest.
fn bounded(id: &str) -> String {
    if id.len() <= 200 { id.into() } else { format!("{:032x}", digest([id])) }
}
