//! The files of other memory skills that otolith keeps current, where they exist.

pub(crate) mod memu;
pub(crate) mod xiazun;
