//! One workspace on two machines.

mod leftovers;
mod merges;
mod model;
pub mod pair;
