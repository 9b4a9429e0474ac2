//! Each host's line in `status`.

use jiff::Timestamp;
use jiff::tz::TimeZone;
use otolith::internal::Overview;
use otolith::{Environment, Error};
use serde::Serialize;

use super::{Host, setup};
use crate::clock;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct HostStatus {
    name: &'static str,
    /// Whether the host is on this machine.
    found: bool,
    wired: bool,
    last_capture: Option<Timestamp>,
    #[serde(skip)]
    title: &'static str,
}

impl HostStatus {
    /// Empty for a profile that may not know about the owner's runs.
    pub fn of_all(overview: &mut Overview, environment: &Environment) -> Vec<Self> {
        let Some(runs) = &overview.runs else { return Vec::new() };
        let mut warn = |error: Error| overview.warnings.push(error.to_string());
        let status = |host: Host| {
            let found = setup::finds(host, environment);
            let last = runs.captures.get(&host);
            Self {
                name: host.name(),
                found,
                wired: found
                    && setup::is_wired(host, environment, overview.workspace.as_ref())
                        .map_err(&mut warn)
                        == Ok(true),
                last_capture: last.map(|last| last.captured),
                title: host.title(),
            }
        };
        Host::ALL.map(status).into()
    }

    pub fn row(&self, zone: &TimeZone) -> (&'static str, String) {
        let wiring = match (self.wired, self.found) {
            (true, _) => t!("wired in").into(),
            (false, true) => t!("not wired in (`otolith setup {name}`)", name = self.name),
            (false, false) => t!("not found").into(),
        };
        let capture = match self.last_capture {
            Some(time) => t!("; last captured {shown}", shown = clock::shown(time, zone)),
            None if self.wired => t!("; nothing captured yet").into(),
            None => String::new(),
        };
        (self.title, wiring + &capture)
    }
}
