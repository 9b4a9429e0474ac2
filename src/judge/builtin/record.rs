//! Puts a request and its result side by side, as one record.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;

use super::prose::{BlockKind, Sentence};
use super::reply::{ENOUGH_SUBSTANCE, LONGEST_RECORD, Reply};
use super::{Category, Pick};

/// The most characters of the request that a record repeats.
const LONGEST_REQUEST: usize = 120;

/// The folders of a long path in a report, which would crowd out what was done.
static FOLDERS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"`/[^` ]{25,}/").expect("the pattern is valid"));

impl Reply<'_> {
    /// A record of the sentences that fit, after the request unless they name its subject.
    pub fn record(&self, category: Category, sentences: &[&Sentence]) -> Option<Pick> {
        let first =
            sentences.iter().find(|sentence| sentence.substance() > 0).or(sentences.first())?;
        let mut pick = Pick::new(category);
        let told: HashSet<u32> =
            sentences.iter().take(2).flat_map(|sentence| sentence.topic()).collect();
        let stands_alone = self.is_remark()
            && first.substance() >= 2
            && !first.opens_with("pronoun")
            && !first.has("pointer");
        if let Some((turn, request)) = self.request {
            let naming = naming(request, &told);
            let (named, unnamed): (Vec<u32>, Vec<u32>) =
                naming.iter().flat_map(Sentence::topic).partition(|word| told.contains(word));
            let is_order = request.iter().any(|sentence| sentence.has_any(&["order", "request"]));
            let is_named = unnamed.is_empty()
                || matches!(category, Category::Pending | Category::Lesson)
                || stands_alone && (!named.is_empty() || !is_order || category != Category::Done)
                || first.substance() >= ENOUGH_SUBSTANCE
                    && first.block != BlockKind::Item
                    && (!is_order || named.len() > unnamed.len());
            if !is_named {
                naming.iter().for_each(|sentence| pick.add(turn, sentence));
                pick.shorten(LONGEST_REQUEST);
                pick.text.push_str(" →");
            }
        }
        let is_unnamed = pick.text.is_empty();
        for (count, sentence) in sentences.iter().enumerate() {
            let room = LONGEST_RECORD.saturating_sub(pick.length());
            if count > 0 && sentence.text.chars().count() > room && room < LONGEST_REQUEST / 2 {
                break;
            }
            pick.add(self.turn, sentence);
            if category == Category::Done {
                pick.text = FOLDERS.replace_all(&pick.text, "`…/").into_owned();
            }
        }
        pick.shorten(LONGEST_RECORD);
        pick.text.truncate(pick.text.trim_end_matches([':', '：']).len());
        let substance: usize = sentences.iter().map(|sentence| sentence.substance()).sum();
        (!is_unnamed || substance > 0).then_some(pick)
    }
}

/// The sentences of a request that say what is wanted, as many as fit. They start at the one that
/// the result has most in common with, or else at the first order.
fn naming(request: &[Sentence], result: &HashSet<u32>) -> Vec<Sentence> {
    let telling: Vec<&Sentence> =
        request.iter().filter(|sentence| sentence.substance() > 0).collect();
    let merit = |at: &usize| {
        let sentence = telling[*at];
        let asks = sentence.has_any(&["order", "request"]) && sentence.substance() >= 2;
        let shared = sentence.topic().filter(|word| result.contains(word)).count().min(2);
        (!sentence.has("once"), shared + usize::from(asks), Reverse(*at))
    };
    let mut length = 0;
    let fits = |sentence: &Sentence| {
        let is_first = length == 0;
        length += sentence.text.chars().count();
        is_first || length <= LONGEST_REQUEST && !sentence.has("once")
    };
    // "Can you renew it?" asks for work, and is no question.
    let bare = |sentence: &&Sentence| {
        let bare = sentence.without_opening(&["filler", "courtesy"]);
        let marks: &[char] =
            if sentence.opens_with("courtesy") { &['?', '？', '吗'] } else { &[] };
        bare.part(0..bare.text.trim_end_matches(marks).len())
    };
    let from_best = telling[(0..telling.len()).max_by_key(merit).unwrap_or(0)..].iter();
    from_best.map(bare).take_while(fits).collect()
}
