//! The comment under an item's heading, by which otolith can tell what was changed with an editor.
//!
//! ```text
//! <!-- otolith:wrote title=3f9c1a22 text=77aa01bc -->
//! ```
//!
//! `title` is there if the title was cut from the text, and so should follow it. `text` is there
//! while the text is the one that its sources gave. The rest is its [`Trail`], with `says` in place of
//! `text` so that its words can be told from those of another version in the same file.
//!
//! `dated` is there while the due date is the one that the text names. It has the day that the text
//! counts from, that date and the text's hash.

use jiff::Timestamp;

use super::Item;
use super::due::reading;
use crate::store::marked::{self, text_hash};

const OPENING: &str = "<!-- otolith:wrote ";

/// What a memory's comment holds besides its links: mostly what it takes to merge two machines' versions.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Trail {
    /// The machine that minted an item's ID. Two items with one ID differ in this.
    pub minted_on: Option<String>,
    /// When its text was last changed.
    pub edited: Option<Timestamp>,
    /// When its status was last changed.
    pub settled: Option<Timestamp>,
    /// Words in another language that a model gave to find it by, parted by commas.
    pub keywords: Option<String>,
}

impl Trail {
    pub fn read(value: impl Fn(&str) -> Option<String>) -> Self {
        let time = |key| value(key)?.parse().ok();
        Self {
            minted_on: value("on"),
            edited: time("edited"),
            settled: time("settled"),
            keywords: value("words"),
        }
    }

    pub fn pairs(&self) -> [(&'static str, Option<String>); 4] {
        let time = |time: Option<Timestamp>| time.map(|time| format!("{time:.0}"));
        [
            ("on", self.minted_on.clone()),
            ("edited", time(self.edited)),
            ("settled", time(self.settled)),
            ("words", self.keywords.clone()),
        ]
    }
}

impl Item {
    /// The keywords that find the item from another language. A correction makes them stale.
    pub(crate) fn keywords(&self) -> Option<String> {
        let keywords = self.trail.keywords.as_ref().filter(|_| !self.corrected)?;
        Some(keywords.replace(',', ", ").replace('_', " "))
    }
}

pub(in crate::store) fn is_stamp(line: &str) -> bool {
    line.starts_with(OPENING) && line.trim_end().ends_with("-->")
}

pub(super) fn of(item: &Item) -> Option<String> {
    let title = (!item.has_own_title()).then(|| text_hash(&item.title));
    let text = (!item.sources.is_empty() && !item.corrected).then(|| text_hash(&item.text));
    let says = (text.is_none() && item.trail != Trail::default()).then(|| text_hash(&item.text));
    let dated = reading::day_said(item).zip(item.due);
    let dated = dated.map(|(said, due)| format!("{said}/{due}/{}", text_hash(&item.text)));
    let own = [("title", title), ("text", text), ("says", says), ("dated", dated)];
    let pairs = [&own[..], &item.trail.pairs()].concat();
    pairs.iter().any(|(_, value)| value.is_some()).then(|| marked::mark("wrote", &pairs))
}

pub(super) fn apply(stamp: &str, item: &mut Item) {
    item.trail = Trail::read(|key| marked::value(stamp, key));
    item.corrected =
        !item.sources.is_empty() && marked::value(stamp, "text") != Some(text_hash(&item.text));
    let was_cut = marked::value(stamp, "title") == Some(text_hash(&item.title));
    if was_cut && !item.text.is_empty() && item.has_own_title() {
        (item.title, item.has_stale_heading) = (Item::title_for(&item.text), true);
    }
}

/// Updates the dates if an editor changed the text, and returns whether they moved.
pub(super) fn redate(stamp: &str, item: &mut Item) -> bool {
    let dated = marked::value(stamp, "dated").unwrap_or_default();
    let [said, due, hash] = Vec::from_iter(dated.split('/'))[..] else { return false };
    // A Due line that was changed too is the owner's last word.
    due.parse().ok() == item.due
        && hash != text_hash(&item.text)
        && said.parse().is_ok_and(|said| reading::follow_text(item, said))
}
