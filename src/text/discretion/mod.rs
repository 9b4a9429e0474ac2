//! What the owner asks to be kept private, or not kept at all.

mod echo;
mod request;
mod tags;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

pub(crate) use echo::Echoes;
pub(crate) use request::{Earlier, Later, PrivacyRequest};
pub(crate) use tags::{split_private, without_private};

/// How a text may be kept. The stricter is the greater.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Discretion {
    #[default]
    Open,
    /// In the vault alone.
    Private,
    /// Nowhere.
    Unrecorded,
}
