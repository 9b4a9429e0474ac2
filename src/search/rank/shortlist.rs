//! The passages worth scoring in full, by a rough score that costs a few additions each.

use super::Ranking;
use super::bm25::{best, scale};
use super::matches::Matches;
use super::meaning::Likeness;
use super::time::Timing;
use crate::search::index::{Corpus, Dates, Doc};

/// The weights of the neighbours' scores, from two passages before to two after.
const AROUND: [f32; 5] = [0.3, 0.4, 1.0, 0.25, 0.2];
const FILE: f32 = 0.4;
const EXCHANGE: f32 = 1.0;
const DATE: f32 = 0.6;
const MEANING: f32 = 0.6;
/// How many of the nearest passages by meaning are kept, however many others match by words.
const NEAREST: usize = 30;

/// The best `ranking.depth` passages and the nearest by meaning, unordered and with repeats. The
/// assistant's lines have a list of their own, since they far outnumber the owner's.
pub(super) fn of(
    ranking: &Ranking,
    matches: &Matches,
    timing: &Timing,
    likeness: &Likeness,
) -> Vec<Doc> {
    let Ranking { corpus, eligible, .. } = *ranking;
    let own = matches.by_passage.as_slice();
    let per_own = matches.trust
        * scale(own.iter().zip(eligible).map(|(&score, &is)| if is { score } else { 0.0 }));
    let per_file = matches.trust * FILE * scale(matches.by_file.iter().copied());
    let dated = |doc| (DATE * timing.nearness(corpus.day(doc)), timing.covers(corpus.day(doc)));
    let mut top = Top { corpus, room: ranking.depth, kept: Vec::new(), floor: 0.0 };
    let exchanges = &matches.exchanges;
    let room = if exchanges.replies.is_empty() { 0 } else { ranking.depth };
    let floor = if room == 0 { f32::INFINITY } else { 0.0 };
    let mut replies = Top { corpus, room, kept: Vec::new(), floor };
    let mut nearest = Top { corpus, room: NEAREST, kept: Vec::new(), floor: 0.0 };
    for (number, file, docs) in corpus.files().filter(|(_, _, docs)| !docs.is_empty()) {
        let file_score = per_file * matches.by_file[number];
        let same_date = (file.dates != Dates::Mixed || ranking.query.periods.is_empty())
            .then(|| dated(docs.start));
        if file_score == 0.0
            && same_date.is_some_and(|(_, covered)| !covered)
            && ranking.meaning.is_none()
        {
            continue;
        }
        let in_file = &own[docs.start as usize..docs.end as usize];
        let most_words = per_own * best(in_file.iter().copied()) * AROUND.iter().sum::<f32>();
        let most_exchange = EXCHANGE * best(exchanges.within(&docs).map(|(_, strength)| strength));
        let most =
            most_words + most_exchange + file_score + same_date.map_or(DATE, |(date, _)| date);
        if most < top.floor.min(replies.floor) && ranking.meaning.is_none() {
            continue;
        }
        let mut in_talk = exchanges.within(&docs).peekable();
        let first_reply = exchanges.replies.partition_point(|&reply| reply < docs.start);
        let mut in_reply = exchanges.replies[first_reply..].iter().peekable();
        for (at, doc) in docs.clone().enumerate() {
            in_talk.next_if(|(exchange, _)| exchange.end <= doc);
            let is_reply = in_reply.next_if_eq(&&doc).is_some();
            if !eligible[doc as usize] {
                continue;
            }
            let neighbour = |(offset, weight): (usize, &f32)| {
                weight * in_file.get((at + offset).wrapping_sub(2)).unwrap_or(&0.0)
            };
            let words = per_own * AROUND.iter().enumerate().map(neighbour).sum::<f32>();
            let (date, covered) = same_date.unwrap_or_else(|| dated(doc));
            let is_alike = likeness.is_alike(doc);
            if is_alike {
                nearest.offer(likeness.of(doc), doc);
            }
            let exchange = in_talk.peek().filter(|(exchange, _)| exchange.start <= doc);
            let words = words + exchange.map_or(0.0, |(_, strength)| EXCHANGE * strength);
            if words > 0.0 || covered || is_alike {
                let list = if is_reply { &mut replies } else { &mut top };
                list.offer(words + file_score + date + MEANING * likeness.of(doc), doc);
            }
        }
    }
    let best_of = |mut list: Top| {
        list.cut();
        list.kept
    };
    [top, replies, nearest].into_iter().flat_map(best_of).map(|(_, doc)| doc).collect()
}

/// Keeps the best few of many, in linear time. Among equals, the passage offered first stays.
struct Top<'a> {
    corpus: &'a Corpus<'a>,
    room: usize,
    kept: Vec<(f32, Doc)>,
    floor: f32,
}

impl Top<'_> {
    fn offer(&mut self, score: f32, doc: Doc) {
        if score > self.floor {
            self.kept.push((score, doc));
            if self.kept.len() >= 2 * self.room {
                self.cut();
            }
        }
    }

    fn cut(&mut self) {
        if self.kept.len() > self.room {
            let place = |doc| self.corpus.place(doc);
            let order = |a: &(f32, Doc), b: &(f32, Doc)| {
                b.0.total_cmp(&a.0).then_with(|| place(a.1).cmp(&place(b.1)))
            };
            self.floor = self.kept.select_nth_unstable_by(self.room - 1, order).1.0;
            self.kept.truncate(self.room);
        }
    }
}
