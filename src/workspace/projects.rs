//! Working from a project.

use std::path::Path;

use super::Workspace;
use crate::Result;
use crate::projects::Finder;
use crate::store::place::Place;

#[doc(hidden)]
impl Workspace {
    /// The workspace as a conversation that is held in `folder` has it. `None` is in no project.
    pub fn held_in(self, folder: Option<&Path>) -> Result<Self> {
        let place = folder.map_or(Ok(Place::Outside), |folder| self.place_of(folder))?;
        Ok(Self { place, ..self })
    }

    fn place_of(&self, folder: &Path) -> Result<Place> {
        let records = self.access.is_owner() && !self.excludes(folder)?;
        let finder = Finder::new(self.root(), self.config.environment.home(), records);
        Ok(finder.project_of(folder, None).map_or(Place::Outside, Place::In))
    }
}
