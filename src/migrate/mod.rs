//! Brings a workspace of format 1 up to date.

pub(crate) mod fingerprint;
