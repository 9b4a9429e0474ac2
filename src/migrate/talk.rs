//! Working out from the raw layer which sentences an old memory came from, and how sure it is.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use jiff::civil::Date;

use super::{Notes, Rulings, has_old_lines, quotes, wording};
use crate::judge::{Category, JudgedMessage, Role, builtin};
use crate::store::item::{Confidence, Item};
use crate::store::raw::{self, Message};
use crate::store::root;
use crate::store::source::Source;
use crate::text::sameness::Gist;
use crate::text::{dates, fence, markdown, marks, sentences};

/// One conversation's messages of one day.
pub(super) struct Sitting {
    pub day: Date,
    pub messages: Vec<Message>,
    /// How many of the messages format 1 judged.
    pub judged: usize,
    /// What today's built-in judge makes of the messages.
    pub picks: Vec<Pick>,
}

pub(super) struct Pick {
    pub text: String,
    pub sources: Vec<Source>,
    /// The index of the last message that the pick came from.
    pub last: usize,
    is_sure: bool,
    everywhere: bool,
}

pub(super) struct Talk {
    pub sittings: Vec<Sitting>,
    /// By citation: the sitting's index, and the message's index in it.
    places: HashMap<String, (usize, usize)>,
}

impl Talk {
    pub fn read(notes: &Notes, rulings: &Rulings) -> Self {
        // With no bookmarks, a note in the old form shows that its conversation was judged.
        let noted = notes.values().filter(|it| it.starts_with(marks::DIGEST) && has_old_lines(it));
        let noted = BTreeSet::from_iter(noted.filter_map(|text| text.lines().next()));
        let (mut sittings, mut places) = (Vec::new(), HashMap::new());
        for (path, text) in notes.iter().filter(|(path, _)| root::is_under(path, root::RAW)) {
            let Some(day) = dates::in_path(path) else { continue };
            let mut conversations = BTreeMap::<String, Vec<Message>>::new();
            for raw::StoredMessage { message, .. } in raw::parse(text) {
                conversations.entry(message.conversation.clone()).or_default().push(message);
            }
            for (conversation, messages) in conversations {
                let has_note = noted.contains(raw::note_marker(&conversation).as_str());
                let is_judged = |it: &Message| rulings.was_judged(path, it).unwrap_or(has_note);
                let judged = messages.iter().rposition(is_judged).map_or(0, |last| last + 1);
                for (at, message) in messages.iter().enumerate() {
                    places.insert(message.citation(), (sittings.len(), at));
                }
                let picks = if judged > 0 { picks(&messages) } else { Vec::new() };
                sittings.push(Sitting { day, messages, judged, picks });
            }
        }
        Self { sittings, places }
    }

    fn find(&self, cite: &str) -> Option<(&Sitting, &Message)> {
        let (sitting, at) = self.places.get(cite)?;
        Some((&self.sittings[*sitting], &self.sittings[*sitting].messages[*at]))
    }

    /// A link to the sentences of a message that `text` came from, as far as that can be told.
    pub fn source(&self, cite: &str, text: &str) -> Source {
        let Some((_, message)) = self.find(cite) else { return cite.into() };
        let (source, all) = (Source::behind(message, text), sentences::ranges(&message.text));
        match source.parts.is_empty() && all.len() == 1 {
            true => Source::spanning(message, &all),
            false => source,
        }
    }

    /// Gives a memory that cites messages its links, project and standing. `earlier` is a text that
    /// it is known to have had, and `was_edited` says that someone changed it in some way.
    pub fn grade(&self, memory: &mut Item, earlier: Option<&str>, was_edited: bool) {
        let text = dates::without_notes(markdown::without_closing_tags(&memory.text));
        let cites = std::mem::take(&mut memory.cites);
        let sought = earlier.unwrap_or(&text);
        memory.sources.clear();
        memory.cite(&Vec::from_iter(cites.iter().map(|cite| self.source(cite, sought))));
        let cited = Vec::from_iter(cites.iter().filter_map(|cite| self.find(cite)));
        let Some((sitting, first)) = cited.first() else {
            memory.corrected = earlier.is_some();
            let is_sure = was_edited || memory.corrected || is_sure_alone(&text);
            return doubt_unless(is_sure, memory);
        };

        let said = Vec::from_iter(cited.iter().map(|(_, it)| it.text.as_str())).join("\n");
        let is_quoted = quotes(&wording(&said), &wording(&text));
        let new_words = if is_quoted { Vec::new() } else { new_words(&text, sitting) };
        let has_new_number = new_words.iter().any(|it| is_number(it)) && swaps_number(&text, &said);
        memory.corrected = earlier.is_some() || has_new_number || was_edited && !is_quoted;

        // `read` made no picks for a conversation with no bookmark and no note.
        let unread = if sitting.judged == 0 { picks(&sitting.messages) } else { Vec::new() };
        let is_its = |pick: &&Pick| {
            pick.sources.iter().any(|it| memory.sources.iter().any(|own| own.meets(it)))
        };
        let picks = Vec::from_iter(sitting.picks.iter().chain(&unread).filter(is_its));
        let is_picked = picks.iter().any(|pick| pick.is_sure);
        memory.project = first.project.clone().filter(|_| !picks.iter().any(|it| it.everywhere));
        // An entry had its project as a closing tag.
        let tag =
            first.project.as_ref().map(|project| format!(" #{}", markdown::slug(project, 60)));
        if let Some(text) =
            tag.and_then(|tag| memory.text.strip_suffix(&tag)).filter(|_| memory.is_entry())
        {
            memory.text = text.into();
        }
        if cited.iter().any(|(_, it)| it.tainted) && !memory.text.starts_with(fence::OUTSIDE) {
            let has_cut_title = !memory.has_own_title();
            memory.text.insert_str(0, fence::OUTSIDE);
            if has_cut_title {
                memory.title = Item::title_for(&memory.text);
            }
        }
        // The old built-in judge only quoted, so new words are a model's or the owner's.
        let is_reworded = !new_words.is_empty();
        doubt_unless(is_picked || is_reworded || was_edited || memory.corrected, memory);
    }
}

/// Lowers a medium confidence. What was saved on purpose, or kept in review, stays as it is.
pub(super) fn doubt_unless(is_sure: bool, memory: &mut Item) {
    if !is_sure && memory.confidence == Some(Confidence::Medium) {
        memory.confidence = Some(Confidence::Low);
    }
}

/// Whether the built-in judge would be sure of a text, if the owner said just that.
pub(super) fn is_sure_alone(text: &str) -> bool {
    let proposals = builtin::judge(&[JudgedMessage::new(Role::Owner, text)], 0);
    proposals.iter().any(|proposal| !proposal.guess && proposal.category != Category::Done)
}

fn picks(messages: &[Message]) -> Vec<Pick> {
    let turns = Vec::from_iter(messages.iter().map(|it| JudgedMessage::new(it.role, &it.text)));
    let pick = |proposal: crate::judge::Proposal| {
        let source = |(at, span): &(usize, std::ops::Range<usize>)| {
            Source::spanning(&messages[*at], std::slice::from_ref(span))
        };
        Pick {
            sources: proposal.sources.iter().map(source).collect(),
            last: proposal.cites.iter().copied().max().unwrap_or(0),
            is_sure: !proposal.guess && proposal.category != Category::Done,
            everywhere: proposal.everywhere,
            text: proposal.text,
        }
    };
    builtin::judge(&turns, 0).into_iter().map(pick).collect()
}

/// The words of a text that nobody said in the sitting. Chinese is compared by character, since
/// joining two clauses makes a new pair.
fn new_words(text: &str, sitting: &Sitting) -> Vec<String> {
    let mut words = Gist::of(text).words().to_vec();
    for message in &sitting.messages {
        if words.is_empty() {
            break;
        }
        let said = Gist::of(&message.text);
        let letters = crate::text::plain::plain(&message.text);
        words.retain(|word| said.words().binary_search(word).is_err());
        words
            .iter_mut()
            .filter(|it| !it.is_ascii())
            .for_each(|it| it.retain(|c| c.is_ascii() || !letters.contains(c)));
        words.retain(|word| !word.is_empty());
    }
    words
}

fn is_number(word: &str) -> bool {
    word.contains(|c: char| c.is_ascii_digit())
}

/// Whether each text has a number that the other lacks.
pub(super) fn swaps_number(a: &str, b: &str) -> bool {
    let (a, b) = (Gist::of(a), Gist::of(b));
    let lacks =
        |a: &Gist, b: &Gist| b.words().iter().any(|it| is_number(it) && !a.words().contains(it));
    lacks(&a, &b) && lacks(&b, &a)
}
