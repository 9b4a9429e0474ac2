//! What a host's next conversation would be told, with nothing noted as given.

use jiff::ZonedDateTime;

use super::{Turn, Workspace};
use crate::access::Access;
use crate::context::Loads;
use crate::hosts::Host;
use crate::store::place::Place;
use crate::store::state::State;
use crate::{Error, Result};

/// Its own name, so that a preview doesn't use up a real host's first context of the day.
const PREVIEW_HOST: &str = "page";

/// The conversation to look ahead to.
#[derive(Debug, Clone, Copy)]
pub struct Upcoming<'a> {
    pub host: Host,
    pub profile: &'a str,
    /// The name of the project that it is held in.
    pub project: Option<&'a str>,
    pub prompt: &'a str,
    /// Whether to take it for the day's first, even if the host has had that.
    pub as_first: bool,
}

#[derive(Debug, Clone)]
pub struct Preview {
    /// The start-up context and the recall, each in its marked block if there is one.
    pub blocks: Vec<String>,
    /// Whether the context is the light one, as the host has had the day's full one.
    pub is_light: bool,
}

#[doc(hidden)]
impl Workspace {
    pub fn preview(&self, upcoming: Upcoming, now: &ZonedDateTime) -> Result<Preview> {
        let Upcoming { host, profile, project, prompt, as_first } = upcoming;
        if !self.viewable_profiles().contains(&profile) {
            return Err(
                Error::invalid(t!("there is no such profile")).hint(t!("pick one from the list"))
            );
        }
        let place = match self.project() {
            Some(_) => self.place.clone(),
            None if project.is_none() || host == Host::OpenClaw => Place::Outside,
            None => self.chosen_place(project),
        };
        let access = Access::for_profile(&self.config.settings.profiles, profile)?;
        let viewer = Self { place, ..self.under(access) };
        let mut loads = Loads::load_or_start_over(self.root()).unwrap_or_default();
        let is_light = !(host == Host::OpenClaw
            || as_first
            || viewer.project().is_some()
            || loads.record(now.date(), host.name(), profile));
        let blocks = match host {
            // The plugin gives anyone else nothing.
            Host::OpenClaw if !viewer.is_owner() => Vec::new(),
            Host::OpenClaw => {
                let turn = Turn {
                    host: PREVIEW_HOST,
                    prompt,
                    seen: "",
                    first: true,
                    memory_file_unseen: false,
                    standing: Some(""),
                };
                viewer.prepare_turn(turn, now)?
            }
            _ => viewer.preview_conversation(PREVIEW_HOST, prompt, !is_light, now)?,
        };
        Ok(Preview { blocks, is_light })
    }
}
