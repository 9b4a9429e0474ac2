//! The word before a date, which says what the date is for.

/// What a statement does with a date.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Lead {
    None,
    On,
    By,
    Until,
    /// The date ends a length of time, which may just be a rule's: "keep it for 30 days".
    For,
    /// The date says when something starts or which one is meant, so it is nothing to wait for.
    Since,
}

#[rustfmt::skip]
const ENGLISH_LEADS: &[(&str, Lead)] = &[
    ("by", Lead::By), ("before", Lead::By), ("due", Lead::By), ("within", Lead::By), ("than", Lead::By),
    ("until", Lead::Until), ("till", Lead::Until), ("til", Lead::Until), ("through", Lead::Until),
    ("on", Lead::On), ("in", Lead::On), ("at", Lead::On), ("for", Lead::On), ("to", Lead::On), ("is", Lead::On),
    ("around", Lead::On), ("during", Lead::On), ("since", Lead::Since), ("from", Lead::Since),
    ("of", Lead::Since), ("dated", Lead::Since), ("last", Lead::Since), ("starting", Lead::Since),
    ("after", Lead::Since),
];

pub(super) fn english_lead(word: &str) -> Option<Lead> {
    ENGLISH_LEADS.iter().find(|(known, _)| word.eq_ignore_ascii_case(known)).map(|(_, lead)| *lead)
}

/// The lead that stands before a date, if that is in English.
pub(super) fn lead_before(before: &str) -> Option<Lead> {
    let is_small =
        |word: &&str| ["the", "this", "next"].iter().any(|small| word.eq_ignore_ascii_case(small));
    before.split_whitespace().rev().take(3).find(|word| !is_small(word)).and_then(english_lead)
}
