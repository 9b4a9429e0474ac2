//! Items that a matching item points to, or that point to it.

use std::collections::BTreeMap;

use super::bm25::{best, scale};
use crate::search::index::{Corpus, Doc};

/// How many matching items' links are followed, and the share of the best score that they need.
const MOST_FOLLOWED: usize = 3;
const STRONG_MATCH: f32 = 0.6;
/// The pull of a link, where the item that replaced a match gets 1.
const LINKED: f32 = 0.5;

/// The pull on each linked item, from 0 to 1, keyed by its first passage.
pub(super) fn follow(corpus: &Corpus, by_passage: &[f32]) -> BTreeMap<Doc, f32> {
    let items = corpus.files().filter_map(|(_, file, docs)| {
        let item = file.item.as_deref().filter(|_| !docs.is_empty())?;
        Some((item, docs.start, best(docs.map(|doc| by_passage[doc as usize]))))
    });
    let items: Vec<_> = items.collect();
    let mut pulls = BTreeMap::new();
    if items.is_empty() {
        return pulls;
    }
    let scale = scale(by_passage.iter().copied());
    let mut strong: Vec<_> =
        items.iter().filter(|(.., score)| score * scale >= STRONG_MATCH).collect();
    strong.sort_by(|a, b| b.2.total_cmp(&a.2));
    let has = |ids: &[String], id: &str| ids.iter().any(|other| other.eq_ignore_ascii_case(id));
    for &&(from, _, score) in strong.iter().take(MOST_FOLLOWED) {
        for &(to, doc, own) in &items {
            let pull = if from.replaced_by.is_some() {
                // Lift the replacement only if it matches too: a word that only the old item has
                // finds nothing.
                f32::from(own > 0.0 && has(from.replaced_by.as_slice(), &to.id)) * (score - own)
            } else {
                // A link lifts an item towards the match, never past it.
                f32::from(has(&from.links, &to.id) || has(&to.links, &from.id))
                    * LINKED
                    * (score - own)
            };
            if pull > 0.0 {
                let known = pulls.entry(doc).or_insert(0.0);
                *known = f32::max(*known, pull * scale);
            }
        }
    }
    pulls
}
