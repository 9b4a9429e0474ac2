//! The judge that needs no model. It reads a conversation by exchange: what the owner said, and the
//! agent's final reply. It picks sentences, and rewrites none.

mod classifier;
mod dated;
mod occasion;
mod owner;
mod prose;
mod record;
mod reply;
#[cfg(test)]
mod tests;
#[cfg(test)]
#[path = "../../../training/train.rs"]
mod training;
mod voice;
mod wording;

use std::ops::Range;

use self::owner::OwnerMessage;
use self::prose::Sentence;
use self::reply::Reply;
use super::{Category, JudgedMessage, Proposal, Role};
use crate::text::markdown;

/// Proposes memories from `turns[first_new..]`. Earlier turns are context only.
pub(crate) fn judge(turns: &[JudgedMessage<'_>], first_new: usize) -> Vec<Proposal> {
    let read = |turn: &JudgedMessage<'_>| match turn.role {
        Role::Owner => voice::own_sentences(turn.text),
        _ if turn.is_final == Some(false) => Vec::new(),
        _ => prose::read(turn.text),
    };
    let talk = Talk { turns, sentences: turns.iter().map(read).collect(), first_new };
    let mut picks = Vec::new();
    let mut scene = Scene::default();
    let mut start = 0;
    for exchange in turns.chunk_by(|_, next| next.role != Role::Owner) {
        picks.extend(talk.exchange(start..start + exchange.len(), &mut scene));
        start += exchange.len();
    }
    picks.into_iter().map(Pick::proposal).collect()
}

/// The index of the owner's last message before `first_new`, if their next one takes it back.
pub(crate) fn taken_back(turns: &[JudgedMessage<'_>], first_new: usize) -> Option<usize> {
    let is_owners = |turn: &JudgedMessage<'_>| turn.role == Role::Owner;
    let next = turns[first_new..].iter().find(|turn| is_owners(turn))?;
    turns[..first_new].iter().rposition(is_owners).filter(|_| voice::takes_back(next.text))
}

/// Whether a message of the owner's starts a role-play (true) or ends one (false).
pub(crate) fn curtain(message: &str) -> Option<bool> {
    voice::curtain(&voice::own_sentences(message))
}

struct Talk<'a> {
    turns: &'a [JudgedMessage<'a>],
    sentences: Vec<Vec<Sentence>>,
    first_new: usize,
}

/// What earlier exchanges leave behind.
#[derive(Default)]
struct Scene {
    is_play: bool,
    /// The owner's last message.
    last: Option<usize>,
    /// The last request that no record has answered, which a "yes" or a "go on" carries forward.
    request: Option<usize>,
}

impl Talk<'_> {
    /// Picks the memories of one exchange. Only its first turn can be the owner's.
    fn exchange(&self, turns: Range<usize>, scene: &mut Scene) -> Vec<Pick> {
        let owner = Some(turns.start).filter(|at| self.turns[*at].role == Role::Owner);
        let replies = turns.start + usize::from(owner.is_some())..turns.end;
        let said = owner.map_or(&[][..], |at| &self.sentences[at]);
        let earlier = std::mem::replace(&mut scene.last, owner);
        scene.is_play =
            voice::curtain(said).unwrap_or(scene.is_play || self.turns[turns.start].in_play);
        if scene.is_play || earlier.is_some_and(|at| voice::announces_paste(&self.sentences[at])) {
            return Vec::new();
        }
        if reply::names_work(said) {
            scene.request = owner;
        }

        let is_taken_back =
            self.turns.get(turns.end).is_some_and(|next| voice::takes_back(next.text));
        let mut picks = Vec::new();
        if let Some(turn) = owner.filter(|_| !is_taken_back) {
            let is_at_work = |at: usize| {
                self.is_narration(at)
                    || reply::shows_code(&self.sentences[at])
                        && !reply::is_remark(&self.sentences[at])
                    || self.sentences[at]
                        .first()
                        .is_some_and(|first| first.has("result") && !first.has("noting"))
            };
            let was_acted_on = self.turns[turn].led_to_work || replies.clone().any(is_at_work);
            let was_answered = replies.clone().any(|at| !reply::is_remark(&self.sentences[at]));
            let promises = |at: usize| {
                self.sentences[at].iter().take(2).any(|sentence| sentence.has("promise"))
            };
            let was_noted = replies.clone().next_back().is_some_and(promises);
            let earlier = earlier.and_then(|at| Some((at, self.sentences[at].last()?)));
            picks = OwnerMessage {
                turn,
                sentences: said,
                earlier,
                was_acted_on,
                was_answered,
                was_noted,
            }
            .statements();
        }
        let may_echo = !picks.is_empty() || is_taken_back;
        // A "Done." that answers "remind me" only means "noted", and must not close the task.
        let is_reminder = picks.iter().any(|pick| pick.category == Category::Pending && pick.sure);
        if turns.start < self.first_new {
            picks.clear();
        }

        // If the host doesn't mark it, a reply is final if it was the last when it was judged.
        let is_last = |at: usize| at + 1 == turns.end || at + 1 == self.first_new;
        let mut is_recorded = false;
        for turn in replies.clone() {
            let is_final = self.turns[turn]
                .is_final
                .unwrap_or_else(|| is_last(turn) && !is_recorded && !self.is_narration(turn));
            if !is_final || is_reminder {
                continue;
            }
            let request = scene.request.map(|at| (at, &self.sentences[at][..]));
            let follows_narration = turn > replies.start && !is_recorded;
            let records = Reply {
                turn,
                sentences: &self.sentences[turn],
                request,
                follows_narration,
                may_echo,
            }
            .records();
            if !records.is_empty() {
                (is_recorded, scene.request) = (true, None);
            }
            picks.extend(records.into_iter().filter(|_| turn >= self.first_new));
        }
        picks
    }

    fn is_narration(&self, turn: usize) -> bool {
        self.turns[turn]
            .is_final
            .map_or_else(|| reply::is_narration(&self.sentences[turn]), |is_final| !is_final)
    }
}

/// A memory in the making: sentences, side by side.
struct Pick {
    category: Category,
    text: String,
    sources: Vec<(usize, Range<usize>)>,
    sure: bool,
    everywhere: bool,
    correction: bool,
}

impl Pick {
    fn new(category: Category) -> Self {
        Self {
            category,
            text: String::new(),
            sources: Vec::new(),
            sure: false,
            everywhere: false,
            correction: false,
        }
    }

    fn add(&mut self, turn: usize, sentence: &Sentence) {
        self.text.push_str(match self.text.chars().next_back() {
            None | Some('。' | '！' | '？' | '：' | '；') => "",
            Some('.' | '!' | '?' | ':' | ';' | ',' | '→') => " ",
            Some('\u{2e80}'..) => "；",
            Some(_) => "; ",
        });
        self.text.push_str(&sentence.text);
        self.sources.push((turn, sentence.source.clone()));
    }

    fn length(&self) -> usize {
        self.text.chars().count()
    }

    fn shorten(&mut self, most: usize) {
        self.text = markdown::shorten(&self.text, most);
    }

    fn holds(&self, other: &Self) -> bool {
        other.sources.iter().all(|source| self.sources.contains(source))
    }

    fn proposal(self) -> Proposal {
        let Self { category, text, sources, sure, everywhere, correction } = self;
        let mut cites: Vec<usize> = sources.iter().map(|(turn, _)| *turn).collect();
        cites.dedup();
        Proposal {
            category,
            text,
            cites,
            correction,
            guess: !sure,
            everywhere,
            keywords: Vec::new(),
            sources,
        }
    }
}
