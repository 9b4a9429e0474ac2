//! Which passages answer a query best. It sees the index only as a [`Corpus`].

mod analyse;
mod bm25;
mod recipe;

use std::io;

pub(crate) use analyse::{Analysis, analyse, has_words};

use super::index::{Corpus, Doc};
use super::query::Query;

pub(crate) struct Ranking<'a> {
    pub corpus: &'a Corpus<'a>,
    pub query: &'a Query,
    /// By `Doc`: whether it passes the filters. The others still count as neighbours.
    pub eligible: &'a [bool],
    /// How many candidates to score in full.
    pub depth: usize,
    /// Leave out what matches too little of the query to be worth an agent's attention.
    pub only_relevant: bool,
    pub explain: bool,
}

#[derive(Debug, Clone)]
pub(crate) struct Ranked {
    pub doc: Doc,
    /// From 0 to 1.
    pub score: f32,
    /// If asked for: each signal's share of the score.
    pub signals: Vec<(&'static str, f32)>,
}

pub(crate) struct Ranks {
    /// Best first; ties by `Corpus::place`.
    pub hits: Vec<Ranked>,
    /// Whether a greater depth could find more.
    pub cut_short: bool,
}

pub(crate) fn rank(ranking: &Ranking) -> io::Result<Ranks> {
    recipe::rank(ranking)
}
