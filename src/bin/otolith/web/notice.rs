//! What came of an action. It is kept for a while, so that a reload or a second click shows the
//! same result and changes nothing.

use std::collections::VecDeque;
use std::sync::{Mutex, PoisonError};

use axum::http::header::LOCATION;
use axum::http::{HeaderValue, StatusCode};
use axum::response::{IntoResponse, Response};
use otolith::Result;
use otolith::internal::{Changed, Erasure};

const KEPT: usize = 100;

#[derive(Debug, Clone, Default)]
pub struct Notice {
    pub done: Vec<String>,
    /// What failed, or is left for the owner to do.
    pub problems: Vec<String>,
    /// Whether any of what was typed is unsaved.
    pub is_partial: bool,
    /// The ID and revision of each memory whose change can be taken back.
    pub undo: Vec<(String, String)>,
    pub erasure: Option<Erasure>,
}

impl Notice {
    pub fn saying(done: impl Into<String>) -> Self {
        Self { done: vec![done.into()], ..Self::default() }
    }

    pub fn saved(masked: bool) -> Self {
        Self::saying(if masked { t!("Saved, with a secret in it masked.") } else { t!("Saved.") })
    }

    pub fn take_in(&mut self, Changed { saved, revision }: Changed) {
        let masked = Self::saved(true).done.concat();
        if saved.masked && !self.done.contains(&masked) {
            self.done.retain(|done| done != t!("Saved."));
            self.done.push(masked);
        }
        self.warn(saved.warnings);
        self.undo.extend(revision.map(|revision| (saved.id, revision)));
    }

    pub fn warn(&mut self, warnings: Vec<String>) {
        let worded = warnings.into_iter().map(|warning| t!("Saved, but: {warning}", warning));
        self.problems.extend(worded);
    }
}

#[derive(Default)]
pub struct Outcomes {
    /// The hash of each submission that succeeded, and where it led.
    redirects: Mutex<VecDeque<(String, HeaderValue)>>,
    notices: Mutex<VecDeque<(String, Notice)>>,
}

impl Outcomes {
    /// A submission that comes again, even while the first is at work, is sent where that one was.
    pub fn only_once(
        &self,
        submission: Option<String>,
        act: impl FnOnce() -> Result<Response>,
    ) -> Result<Response> {
        let Some(submission) = submission else { return act() };
        let mut redirects = self.redirects.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, location)) = redirects.iter().find(|(known, _)| *known == submission) {
            return Ok((StatusCode::SEE_OTHER, [(LOCATION, location.clone())]).into_response());
        }
        let response = act()?;
        if let Some(location) = response.headers().get(LOCATION) {
            redirects.push_front((submission, location.clone()));
            redirects.truncate(KEPT);
        }
        Ok(response)
    }

    pub fn keep(&self, name: String, notice: Notice) {
        let mut notices = self.notices.lock().unwrap_or_else(PoisonError::into_inner);
        notices.push_front((name, notice));
        notices.truncate(KEPT);
    }

    pub fn notice(&self, name: &str) -> Option<Notice> {
        let notices = self.notices.lock().unwrap_or_else(PoisonError::into_inner);
        notices.iter().find(|(known, _)| known == name).map(|(_, notice)| notice.clone())
    }

    /// After a forget, since a warning may quote what was erased.
    pub fn discard_quotes(&self) {
        for (_, notice) in self.notices.lock().unwrap_or_else(PoisonError::into_inner).iter_mut() {
            notice.problems.clear();
            notice.erasure.iter_mut().for_each(|erasure| erasure.alike.clear());
        }
    }
}
