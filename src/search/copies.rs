//! Finds where a passage's fact stands in a better form: as an item, or as an entry of a log.
//!
//! A message often says several things, so only its sentences that match the query are compared.

use std::collections::BTreeSet;
use std::{io, iter};

use super::index::{Corpus, Doc, Stored, labels};
use super::query::Query;
use crate::text::words::{self, WordKind};

/// Between texts that a citation links: the share of the shorter one's words that both must have.
const SHARED: f32 = 0.6;
const NEGATIONS: [&str; 10] = ["not", "no", "never", "t", "cannot", "不", "没", "无", "未", "别"];
/// What people say before a fact that they want kept, and assistants before they say it back.
#[rustfmt::skip]
const LEAD_INS: &[&str] = &[
    "please", "remember", "note", "that", "fyi", "btw", "by the way", "also", "ok", "okay", "got it", "noted",
    "saved", "understood", "i'll", "i will", "请", "帮我", "记住", "记一下", "记下", "记得", "另外", "对了", "好的",
    "收到", "已", "了",
];

const MOST_LEAD_INS: usize = 6;

pub(super) struct Original {
    pub doc: Doc,
    /// Whether it was made from the same message or from the line itself, rather than merely saying the same.
    pub cited: bool,
}

/// For each part of the passage that the query is after, the passages of better layers that say it.
/// Empty if some such part stands nowhere else.
pub(super) fn originals(
    corpus: &Corpus,
    query: &Query,
    doc: Doc,
    stored: &Stored,
) -> io::Result<Vec<Vec<Original>>> {
    let mut made_from_it = Vec::new();
    let by_line = labels::made_from(&corpus.file(doc).path, stored.start_line as usize);
    for label in stored.messages.iter().map(|message| labels::cites(message)).chain([by_line]) {
        for other in corpus.docs_with(&label)? {
            if corpus.file(other).layer < corpus.file(doc).layer {
                made_from_it.push((other, Gist::of(&corpus.stored(other)?.text, query)));
            }
        }
    }
    let same_items = |text: &str| -> io::Result<Vec<Original>> {
        let mut docs = Vec::new();
        for wording in iter::successors(Some(text), |text| after_lead_in(text)).take(MOST_LEAD_INS)
        {
            docs.extend(corpus.docs_with(&labels::says(wording))?);
        }
        let cited = |doc| made_from_it.iter().any(|(other, _)| *other == doc);
        // The same words under another heading made another item.
        if stored.messages.is_empty() && docs.iter().any(|&doc| cited(doc)) {
            docs.retain(|&doc| cited(doc));
        }
        Ok(docs.into_iter().map(|doc| Original { doc, cited: cited(doc) }).collect())
    };
    let whole = same_items(&stored.text)?;
    if !whole.is_empty() {
        return Ok(vec![whole]);
    }

    let parts: Vec<(&str, Gist)> =
        sentences(&stored.text).map(|text| (text, Gist::of(text, query))).collect();
    let most = parts.iter().map(|(_, gist)| gist.matched.len()).max().unwrap_or(0);
    let mut found = Vec::new();
    for (text, gist) in parts.iter().filter(|(_, gist)| 2 * gist.matched.len() >= most) {
        let mut saying = same_items(text)?;
        let restating = made_from_it.iter().filter(|(_, other)| other.restates(gist));
        saying.extend(restating.map(|&(doc, _)| Original { doc, cited: true }));
        if saying.is_empty() {
            return Ok(Vec::new());
        }
        found.push(saying);
    }
    Ok(found)
}

#[derive(Default)]
struct Gist {
    words: BTreeSet<String>,
    /// The query's terms that it has.
    matched: BTreeSet<usize>,
    negated: bool,
}

impl Gist {
    fn of(text: &str, query: &Query) -> Self {
        let mut gist = Self::default();
        words::for_each(text, |word| {
            gist.negated |= NEGATIONS.contains(&word.text);
            gist.matched.extend(query.position(&word));
            if matches!(word.kind, WordKind::Stem | WordKind::Character) {
                gist.words.insert(word.text.into());
            }
        });
        gist
    }

    /// Whether a reader who is shown this instead of `said` misses nothing that they asked for.
    fn restates(&self, said: &Self) -> bool {
        let shared = self.words.intersection(&said.words).count();
        let is_number = |word: &String| word.chars().any(|c| c.is_ascii_digit());
        shared as f32 >= SHARED * self.words.len().min(said.words.len()).max(1) as f32
            && self.negated == said.negated
            && !said.words.difference(&self.words).any(is_number)
            && 4 * said.matched.difference(&self.matched).count() <= said.matched.len()
    }
}

fn sentences(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    let next = move || {
        let ends = |&(at, c): &(usize, char)| {
            "\n。！？；".contains(c)
                || ".!?;".contains(c) && rest[at + 1..].starts_with(char::is_whitespace)
        };
        let end = rest.char_indices().find(ends).map_or(rest.len(), |(at, c)| at + c.len_utf8());
        let sentence;
        (sentence, rest) = rest.split_at(end);
        (end > 0).then_some(sentence.trim())
    };
    iter::from_fn(next).filter(|sentence| sentence.chars().any(char::is_alphanumeric))
}

fn after_lead_in(text: &str) -> Option<&str> {
    let rest = LEAD_INS.iter().find_map(|lead_in| {
        let (start, rest) = text.split_at_checked(lead_in.len())?;
        let splits_word =
            lead_in.is_ascii() && rest.starts_with(|c: char| c.is_ascii_alphanumeric());
        (start.eq_ignore_ascii_case(lead_in) && !splits_word).then_some(rest)
    });
    Some(rest?.trim_start_matches([' ', ',', ':', '—', '，', '：']))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn restates(kept: &str, said: &str, query: &str) -> bool {
        let query = Query::parse(query, jiff::civil::date(2026, 1, 1));
        Gist::of(kept, &query).restates(&Gist::of(said, &query))
    }

    #[test]
    fn a_not_a_number_or_a_word_of_the_query_keeps_two_texts_apart() {
        let kept = "The owner's boiler is serviced in week 40";
        assert!(restates(kept, "oh, my boiler is serviced in week 40", "boiler"));
        assert!(!restates(kept, "my boiler is serviced in week 41", "boiler"));
        assert!(!restates(kept, "my boiler isn't serviced in week 40", "boiler"));
        assert!(!restates(kept, "my boiler is serviced in week 40 by Tamsin", "Tamsin"));
    }

    #[test]
    fn a_lead_in_goes_but_not_the_start_of_a_word() {
        assert_eq!(after_lead_in("Remember: notebooks are A5"), Some("notebooks are A5"));
        assert_eq!(after_lead_in("notebooks are A5"), None);
        assert_eq!(after_lead_in("记住wifi在书房"), Some("wifi在书房"));
    }
}
