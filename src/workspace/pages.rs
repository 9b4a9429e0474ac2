//! Joining, splitting and naming pages.

use jiff::ZonedDateTime;

use super::notes::accept;
use super::{Noted, Workspace};
use crate::pages::arrange::{self, Arrangement};
use crate::store::shelf::LazyShelf;
use crate::store::{memory_file, topics};
use crate::text::markdown;
use crate::{Error, Result, limits, pages};

impl Workspace {
    /// Carries out the owner's decision about the topic that `name` leads to.
    #[doc(hidden)]
    pub fn arrange_topic(
        &self,
        name: &str,
        mut arrangement: Arrangement,
        now: &ZonedDateTime,
    ) -> Result<Noted> {
        self.access.require_owner(t!("rearrange topics"))?;
        let (Arrangement::Alias(other)
        | Arrangement::Rename(other)
        | Arrangement::Join(other)
        | Arrangement::Split(other, _)) = &mut arrangement;
        let (accepted, masked) = accept(t!("the topic's name"), other, limits::LABEL_BYTES)?;
        *other = markdown::one_line(&accepted);
        let (root, today, lock) = (self.root(), now.date(), self.lock()?);
        let old = self.find_topic(name)?;
        if !topics::is_topic_path(&old) {
            return Err(Error::invalid(t!("{old} is no page", old))
                .hint(t!("give its file a name that starts with topic-")));
        }
        if let Arrangement::Split(_, ids) = &mut arrangement {
            let shelf = self.shelf()?;
            for id in ids {
                *id = self.memory(&shelf, id)?.id;
            }
        }
        let path = arrange::apply(root, &lock, &old, &arrangement, today)?;
        let mut warnings =
            pages::refresh(root, &lock, &LazyShelf::of(root), &[&old, &path], today)?.warnings;
        warnings
            .extend(memory_file::refresh(root, &lock, today).err().map(|error| error.to_string()));
        self.audit(now, "topic", [&old, &path]);
        Ok(Noted { id: None, path, duplicate: false, masked, warnings })
    }
}
