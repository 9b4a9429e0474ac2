//! The writing half of the adapter in `store::skills`: other skills' files that otolith keeps current.

mod memu;
mod xiazun;

pub(crate) use memu::{add_row, create_starters, refresh_table};
pub(crate) use xiazun::{after_capture, after_merge};
