//! What there is to browse under this profile.

use super::Workspace;
use crate::audit::{self, AuditEntry};
use crate::store::{root, topics};
use crate::{Result, access};

/// A topic or a report.
#[derive(Debug, Clone)]
pub struct Titled {
    pub path: String,
    pub name: String,
    pub description: String,
}

#[doc(hidden)]
impl Workspace {
    pub fn topics(&self) -> Result<Vec<Titled>> {
        let topics = topics::all(self.root())?
            .into_iter()
            .filter(|topic| self.access.may_read(&topic.path, &[]));
        Ok(topics
            .map(|topics::Topic { path, name, description }| Titled { path, name, description })
            .collect())
    }

    /// Newest first.
    pub fn reports(&self) -> Result<Vec<Titled>> {
        let paths = self.root().files_in(root::REPORTS)?.into_iter().rev();
        let reports =
            paths.filter(|path| root::is_markdown(path) && self.access.may_read(path, &[]));
        Ok(reports
            .map(|path| Titled {
                name: root::file_stem(&path).into(),
                description: String::new(),
                path,
            })
            .collect())
    }

    /// Oldest first.
    pub fn audit_log(&self) -> Result<Vec<AuditEntry>> {
        self.access.require_owner(t!("read the audit log"))?;
        audit::entries(self.root())
    }

    /// The profiles whose view this one may borrow: all of them for the owner, else only its own.
    pub fn viewable_profiles(&self) -> Vec<&str> {
        if self.access.is_owner() {
            access::profile_names(&self.config.settings.profiles)
        } else {
            vec![self.profile()]
        }
    }

    pub fn is_owner(&self) -> bool {
        self.access.is_owner()
    }

    pub fn may_write(&self) -> bool {
        self.access.require_write().is_ok()
    }
}
