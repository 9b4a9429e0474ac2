//! Whether two texts say the same thing, in English, Chinese or both.
//!
//! There are three tests of sameness, from strict to loose: [`identical`], [`restates`] and
//! [`resembles`]. Two more say that a text is outdated: [`supersedes`] and [`closes`]. All but
//! `resembles` err towards no.

mod claim;
mod clause;
mod closes;
mod content;
mod gist;
mod identity;
mod lexicon;
mod resembles;
mod restates;
mod screen;
mod supersedes;
#[cfg(test)]
mod tests;
mod tokens;

pub(crate) use closes::closes;
pub(crate) use gist::Gist;
pub(crate) use identity::{identical, identity};
pub(crate) use resembles::resembles;
pub(crate) use restates::restates;
pub(crate) use screen::Screen;
pub(crate) use supersedes::supersedes;
