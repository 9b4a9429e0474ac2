//! One workspace on several machines: tidying what git or a sync tool made of their changes.
//!
//! Every step works from the files alone and comes out the same on each machine, so it does not
//! matter which of them tidies a merge, or whether both do.

mod arrivals;
mod caches;
mod fates;
mod fold;
mod ids;
mod items;
mod notes;
mod versions;
mod working;

use jiff::civil::Date;

pub(crate) use arrivals::{Arrivals, conflict_copies};
pub(crate) use caches::remove_others_caches;
pub(crate) use fold::can_fold;

use crate::Result;
use crate::revise::Reviser;
use crate::store::files;
use fates::Fates;

/// What is left for the caller to do.
#[derive(Debug, Default)]
pub(crate) struct Settled {
    /// Whether something that was forgotten has come back, and is to be erased again.
    pub needs_erasing: bool,
    /// The conflict copies that were folded in. They are removed last, so a crash loses nothing.
    pub folded: Vec<String>,
    /// A day in the week of each report that two machines wrote.
    pub reports: Vec<Date>,
    pub warnings: Vec<String>,
}

/// One pass over the workspace, under the lock.
struct Settler<'a> {
    reviser: &'a Reviser<'a>,
    /// On a lone machine only conflict copies are looked at: the rest is as its owner put it.
    is_shared: bool,
    fates: Fates,
    /// The items that got another ID in this pass.
    moves: Vec<ids::Move>,
    settled: Settled,
}

pub(crate) fn settle(reviser: &Reviser) -> Result<Settled> {
    let root = reviser.root;
    let (mut settled, mut copies) = (Settled::default(), conflict_copies(root));
    // The records come first, since they decide the rest.
    for copy in copies.extract_if(.., |copy| fold::is_of_records(copy)) {
        fold::records(root, &copy)?;
        settled.needs_erasing = true;
        settled.folded.push(copy);
    }
    let is_shared = root.roll().is_shared();
    let fates = Fates::load(root)?;
    let mut settler = Settler { reviser, is_shared, fates, moves: Vec::new(), settled };
    let of_items = Vec::from_iter(copies.extract_if(.., |copy| fold::is_of_item(copy)));
    let items = settler.settle_items(&of_items)?;
    let mut folded_into = Vec::new();
    for copy in copies {
        match settler.fold(&copy) {
            Ok(path) => folded_into.extend(path),
            Err(error) => settler.settled.warnings.push(error.to_string()),
        }
    }
    settler.tidy_notes(&folded_into, &items)?;
    if is_shared {
        let mended = files::update(&root.join(crate::store::root::WORKING), |text| {
            Ok(working::mended(text))
        });
        settler.settled.warnings.extend(mended.err().map(|error| error.to_string()));
        caches::remove_outdated(root)?;
    }
    Ok(settler.settled)
}
