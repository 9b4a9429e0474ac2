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

/// How a text may be kept. Stricter variants compare greater.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Discretion {
    #[default]
    Open,
    /// Kept only in the vault.
    Private,
    /// Not kept at all.
    Unrecorded,
}
