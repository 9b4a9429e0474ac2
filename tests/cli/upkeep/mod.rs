//! Distilling, merging, cleaning, and the tick that runs them.

mod distill;
mod merge;
mod month;
mod notices;
mod pages;
mod report;
mod tick;
mod year;
