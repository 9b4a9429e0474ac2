//! The comment under an item's heading, by which otolith can tell what was changed with an editor.
//!
//! ```text
//! <!-- otolith:wrote title=3f9c1a22 text=77aa01bc -->
//! ```
//!
//! `title` is there if the title was cut from the text, and so should follow it. `text` is there
//! while the text is the one that its sources gave.

use super::Item;
use crate::store::marked::{self, text_hash};

const OPENING: &str = "<!-- otolith:wrote ";

pub(super) fn is_stamp(line: &str) -> bool {
    line.starts_with(OPENING) && line.trim_end().ends_with("-->")
}

pub(super) fn of(item: &Item) -> Option<String> {
    let title = (!item.has_own_title()).then(|| text_hash(&item.title));
    let text = (!item.sources.is_empty() && !item.corrected).then(|| text_hash(&item.text));
    (title.is_some() || text.is_some())
        .then(|| marked::mark("wrote", &[("title", title), ("text", text)]))
}

pub(super) fn apply(stamp: &str, item: &mut Item) {
    item.corrected =
        !item.sources.is_empty() && marked::value(stamp, "text") != Some(text_hash(&item.text));
    let was_cut = marked::value(stamp, "title") == Some(text_hash(&item.title));
    if was_cut && !item.text.is_empty() && item.has_own_title() {
        (item.title, item.has_stale_heading) = (Item::title_for(&item.text), true);
    }
}
