//! Projects: which one a folder belongs to, and which there are.
//!
//! A repository is known by its first commit or its remote, never by its folder's name. So its
//! worktrees and clones are one project with it, on any machine.

mod census;
mod finder;
mod git;
mod name;
pub(crate) mod register;

pub use census::ProjectSummary;
pub(crate) use census::census;
pub(crate) use finder::ProjectFinder;
