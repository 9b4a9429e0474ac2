//! Which of a query's words are searched for, and what each counts for.

use std::collections::BTreeMap;
use std::ops::Range;

use super::landmark::Landmark;
use super::{filler, push_term};
use crate::text::dates::Stretch;
use crate::text::languages::lists;
use crate::text::words::{self, Reader, Word, WordKind};

/// Past this many different words, the rest of a pasted page only costs time.
const MOST_TERMS: usize = 400;
const MOST_KEYWORDS: usize = 8;
/// A single character is often only part of a word.
const CHARACTER_WEIGHT: f32 = 0.5;
/// A version or an address that matches whole outweighs its parts in another order.
const DOTTED_NUMBER_WEIGHT: f32 = 2.0;

#[derive(Debug, Clone)]
pub(crate) struct QueryTerm {
    /// The term as `push_term` spells it.
    pub text: String,
    pub kind: WordKind,
    /// The word as it was typed, if it may be of another language than English.
    pub foreign: Option<String>,
    /// Its stems in the language that the query itself shows.
    pub stems: Vec<String>,
    pub weight: f32,
    /// It is part of a date, which a note need not spell out to be of that date.
    pub is_date: bool,
    /// It says what the query is about, unlike "please" or "tell".
    pub is_subject: bool,
    /// It names something of the asker's, as in "my sister" or "for Imke".
    pub is_own: bool,
    /// It is part of the event in "before the move".
    pub is_landmark: bool,
    /// It is one character of a word that the query sets apart by spaces, as in `火山 潜水艇`.
    pub is_fragment: bool,
    /// It is the verb that closes a question: "where does the club meet", 周会在哪开.
    pub is_predicate: bool,
    /// It may be only the start of a word.
    pub is_unfinished: bool,
}

impl QueryTerm {
    /// Whether a word of a text looks like another form of it. A prefix may come before the stem.
    pub(super) fn shares_stem(&self, word: &str) -> bool {
        self.stems.iter().any(|stem| stem.chars().count() > 2 && word.contains(stem))
    }
}

pub(super) fn of(text: &str, stretches: &[Stretch], landmark: Option<&Landmark>) -> Vec<QueryTerm> {
    let frames = filler::chinese_frames(text);
    let small_words = filler::chinese_small_words(text);
    let mut found = Vec::new();
    let mut is_first = true;
    let keywords = keywords(text);
    let reader = Reader::of(text);
    let mut take = |word: Word, is_as_typed: bool| {
        let span = &word.span;
        let written = &text[span.clone()];
        let is_frame = match word.kind {
            WordKind::Common => is_first || !lists::NAME_TOO.has(written),
            WordKind::Stem => !reader.is_foreign() && lists::FRAME.has_stem(word.text),
            WordKind::Character | WordKind::Pair => {
                overlaps_any(&frames, span) || filler::is_bound(word.text)
            }
        };
        let is_date =
            stretches.iter().any(|stretch| !stretch.is_subject && overlap(&stretch.span, span));
        let is_small_talk = lists::SMALL_TALK.has_stem(word.text)
            || overlaps_any(&small_words, span)
            || reader.may_be_function_word(written);
        let is_subject = is_as_typed && !is_date && !is_small_talk;

        // An English question may still name a thing in the language of the notes.
        let is_foreign = is_as_typed
            && match word.kind {
                WordKind::Stem => {
                    !reader.is_english
                        || !written.is_ascii()
                        || !is_first && written.starts_with(char::is_uppercase)
                }
                kind => kind == WordKind::Common,
            };
        let mut term = QueryTerm {
            text: String::new(),
            kind: word.kind,
            foreign: is_foreign.then(|| written.into()),
            stems: if is_foreign && !is_frame { reader.stems(written) } else { Vec::new() },
            weight: match word.kind {
                WordKind::Character => CHARACTER_WEIGHT,
                _ if word.text.matches('.').count() > 1 => DOTTED_NUMBER_WEIGHT,
                _ => 1.0,
            },
            is_date,
            is_subject,
            is_own: is_own(&text[..span.start], &text[span.start..]),
            is_fragment: word.kind == WordKind::Character
                && keywords.iter().any(|keyword| overlap(keyword, span)),
            is_predicate: is_predicate(text, span, &frames),
            is_unfinished: false,
            is_landmark: is_subject
                && landmark
                    .is_some_and(|it| it.span.start <= span.start && span.end <= it.span.end),
        };
        push_term(&mut term.text, &word);
        found.push((term, is_frame));
        is_first = false;
    };
    reader.for_each(text, |word| take(word, true));
    words::for_each_other_form(text, |word| take(word, false));
    for span in words::dotted_numbers(text) {
        take(Word { text: &text[span.clone()], kind: WordKind::Stem, span }, true);
    }
    // Framing words count only in a query that has nothing else, and stop words last of all.
    let grade = |(term, is_frame): &(QueryTerm, bool)| {
        (*is_frame, *is_frame && term.kind == WordKind::Common)
    };
    let best = found.iter().map(grade).min();
    found.retain(|each| Some(grade(each)) == best);
    each_once(
        found
            .into_iter()
            .map(|(term, is_frame)| QueryTerm { is_subject: term.is_subject && !is_frame, ..term }),
    )
}

/// The spans of the words of two to four characters, if the query is a few space-separated words.
fn keywords(text: &str) -> Vec<Range<usize>> {
    if !(2..=MOST_KEYWORDS).contains(&text.split_whitespace().count()) {
        return Vec::new();
    }
    let mut end = 0;
    let spans = text.split_inclusive(char::is_whitespace).map(|piece| {
        end += piece.len();
        end - piece.len()..end - piece.len() + piece.trim_end().len()
    });
    spans.filter(|span| (2..=4).contains(&text[span.clone()].chars().count())).collect()
}

fn is_predicate(text: &str, span: &Range<usize>, frames: &[Range<usize>]) -> bool {
    const LONGEST_QUESTION: usize = 200;
    if text.len() > LONGEST_QUESTION {
        return false;
    }
    let (before, after) = (text[..span.start].to_lowercase(), &text[span.end..]);
    let is_verbs_place = match frames.iter().find(|frame| frame.end == span.start) {
        Some(frame) => text[frame.clone()].contains(['哪', '时']),
        None => [" do ", " does "].iter().any(|verb| before.contains(verb)),
    };
    let rest = after.trim_matches(|c: char| !c.is_alphanumeric());
    is_verbs_place && ["", "now", "的", "呢"].contains(&rest)
}

fn each_once(terms: impl Iterator<Item = QueryTerm>) -> Vec<QueryTerm> {
    let mut by_text: BTreeMap<String, QueryTerm> = BTreeMap::new();
    for term in terms {
        if let Some(known) = by_text.get_mut(&term.text) {
            known.is_date &= term.is_date;
            known.is_subject |= term.is_subject;
            known.is_own |= term.is_own;
            known.is_predicate &= term.is_predicate;
            known.is_fragment &= term.is_fragment;
            known.is_landmark &= term.is_landmark;
        } else if by_text.len() < MOST_TERMS {
            by_text.insert(term.text.clone(), term);
        }
    }
    by_text.into_values().collect()
}

fn overlap(a: &Range<usize>, b: &Range<usize>) -> bool {
    a.start < b.end && b.start < a.end
}

/// Whether `span` overlaps any of the spans, which are `sorted` by their ends.
fn overlaps_any(sorted: &[Range<usize>], span: &Range<usize>) -> bool {
    let next = sorted.get(sorted.partition_point(|each| each.end <= span.start));
    next.is_some_and(|next| overlap(next, span))
}

fn is_own(before: &str, from: &str) -> bool {
    let follows = |words: &[&str]| {
        let last = before
            .strip_suffix(' ')
            .and_then(|before| before.rsplit(|c: char| !c.is_ascii_alphabetic()).next());
        last.is_some_and(|last| words.iter().any(|word| last.eq_ignore_ascii_case(word)))
    };
    follows(&["my", "our"])
        || follows(&["for", "with"]) && from.starts_with(char::is_uppercase)
        || ["我的", "我们的", "我家", "我家的"].iter().any(|mine| before.ends_with(mine))
        || before.ends_with('我') && from.starts_with(|c| lists::KIN_START.has_char(c))
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use crate::search::query::{Query, QueryTerm};

    fn terms(query: &str, keep: fn(&QueryTerm) -> bool) -> String {
        let terms = Query::parse(query, date(2026, 1, 1)).terms;
        Vec::from_iter(terms.into_iter().filter(keep).map(|term| term.text)).join(" ")
    }

    #[test]
    fn framing_words_count_only_when_alone() {
        assert_eq!(terms("What kind of tea does Will like?", |_| true), "_will like tea");
        assert_eq!(terms("猫吃什么药", |_| true), "吃 猫 猫吃 药");
        assert_eq!(terms("我能弹吉他吗", |_| true), "吉 吉他 弹 弹吉 能弹");
        assert_eq!(terms("what type", |_| true), "type");
        assert_eq!(terms("The Who", |_| true), "_the _who");
    }

    #[test]
    fn dates_and_small_talk_are_no_subject() {
        assert_eq!(terms("tell me about the boiler on 3 April", |term| term.is_subject), "boiler");
        assert_eq!(terms("我觉得这样不错", |term| term.is_subject && term.weight < 1.0), "");
        assert_eq!(terms("睡觉", |term| term.is_subject), "睡 睡觉 觉");
        assert_eq!(terms("plans for Christmas", |term| term.is_subject), "christma plan");
    }

    #[test]
    fn the_askers_own_things_are_marked() {
        assert_eq!(
            terms("book my dentist and a table for Imke", |term| term.is_own),
            "dentist imk"
        );
        assert_eq!(terms("我想给我妹妹做饭", |term| term.is_own), "妹 妹妹");
    }
}
