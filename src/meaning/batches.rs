//! Getting many passages through a server that doesn't say what its limits are.

use std::sync::atomic::Ordering;

use super::endpoint::{EmbeddingServer, FailedRequest, ServerFault};
use super::prefixes::TextRole;
use crate::net::Patience;
use crate::{Error, Result};

/// What is sent of a long text.
const TEXT_BYTES: usize = 4000;
/// A text this short is not refused for its length.
const SHORT_TEXT_BYTES: usize = 250;
/// A text that any working server accepts.
const HARMLESS: &str = "The sky is blue.";

/// A text's vector, or why the server refused that text while it took others.
pub(super) type Made = Result<Vec<f32>>;

/// Embeds each text. An error means that the server takes nothing now, so no text is to blame.
pub(super) fn embed(
    server: &EmbeddingServer,
    role: TextRole,
    texts: &[String],
) -> Result<Vec<Made>> {
    let texts: Vec<&str> = texts.iter().map(|text| start_of(text, TEXT_BYTES)).collect();
    let limit = server.batch_limit.load(Ordering::Relaxed).max(1);
    let mut batches = Batches { server, role, limit, refused: 0 };
    let made = batches.embed(&texts);
    server.batch_limit.fetch_min(batches.limit, Ordering::Relaxed);
    made
}

struct Batches<'a> {
    server: &'a EmbeddingServer,
    role: TextRole,
    /// The most texts that go in one request.
    limit: usize,
    /// How many texts were refused even by themselves.
    refused: usize,
}

impl Batches<'_> {
    fn embed(&mut self, mut texts: &[&str]) -> Result<Vec<Made>> {
        let mut made = Vec::new();
        while !texts.is_empty() {
            let batch;
            (batch, texts) = texts.split_at(texts.len().min(self.limit));
            made.extend(self.embed_batch(batch)?);
        }
        Ok(made)
    }

    fn embed_batch(&mut self, texts: &[&str]) -> Result<Vec<Made>> {
        let FailedRequest { fault, error } = match self.request(texts)? {
            Ok(vectors) => return Ok(vectors.into_iter().map(Ok).collect()),
            Err(failed) => failed,
        };
        if let [text] = texts {
            return Ok(vec![self.embed_refused(text, error)?]);
        }
        let (first, second) = texts.split_at(texts.len().div_ceil(2));
        let refused = self.refused;
        let mut made = self.embed(first)?;
        made.extend(self.embed(second)?);
        // Every text went through as it was, so the server refused their number.
        if matches!(fault, ServerFault::Refused) && self.refused == refused {
            self.limit = self.limit.min(first.len());
        }
        Ok(made)
    }

    /// Tries a text that was refused by itself once more, and then ever shorter starts of it.
    fn embed_refused(&mut self, mut text: &str, refusal: Error) -> Result<Made> {
        self.refused += 1;
        // A shorter start, or none, would be kept for good, so an outage must be ruled out.
        let check_server = || self.request(&[HARMLESS])?.map(drop).map_err(|failed| failed.error);
        check_server()?;
        loop {
            if let Ok(vectors) = self.request(&[text])? {
                return Ok(Ok(vectors.concat()));
            }
            if text.len() <= SHORT_TEXT_BYTES {
                return check_server().map(|()| Err(refusal));
            }
            text = start_of(text, text.len() / 2);
        }
    }

    /// Sends one request, waiting while the server is busy unless the text is a query. The inner
    /// error is one that fewer or shorter texts may avoid.
    fn request(&self, texts: &[&str]) -> Result<Result<Vec<Vec<f32>>, FailedRequest>> {
        let mut patience = Patience::default();
        loop {
            let failed = match self.server.request(self.role, texts) {
                Ok(vectors) => return Ok(Ok(vectors)),
                Err(failed) => failed,
            };
            match (failed.fault, self.role) {
                (ServerFault::Refused, _) | (ServerFault::Choked, TextRole::Passage) => {
                    return Ok(Err(failed));
                }
                (ServerFault::Busy(setback), TextRole::Passage) => {
                    std::thread::sleep(patience.after(setback).ok_or(failed.error)?);
                }
                _ => return Err(failed.error),
            }
        }
    }
}

fn start_of(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}
