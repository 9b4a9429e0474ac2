//! The time, in the owner's zone.

use jiff::fmt::temporal::{Pieces, PiecesOffset};
use jiff::tz::TimeZone;
use jiff::{Timestamp, ZonedDateTime};
use otolith::internal::OpenClaw;
use otolith::{Config, Error, Result};

#[derive(Clone)]
pub struct Clock {
    fixed: Option<Timestamp>,
    zone: TimeZone,
}

impl Clock {
    /// The zone is the config's, else OpenClaw's, else `TZ`'s, else the offset in `OTOLITH_NOW`, else the system's.
    pub fn new(config: &Config) -> Result<Self> {
        let environment = config.environment();
        let fixed = environment.get("OTOLITH_NOW");
        let offset =
            fixed.filter(|_| environment.get("TZ").is_none()).and_then(|text| match Pieces::parse(
                text,
            )
            .ok()?
            .offset()?
            {
                PiecesOffset::Numeric(numeric) => Some(numeric.offset().to_time_zone()),
                _ => None,
            });
        let named = config.time_zone().cloned();
        let zone = named
            .or_else(|| OpenClaw::user_time_zone(config.folder(), environment))
            .or(offset)
            .unwrap_or_else(TimeZone::system);
        let fixed = fixed.map(|text| {
            text.parse().map_err(|_| {
                Error::invalid(t!("OTOLITH_NOW is {text:?}, which is not an RFC 3339 time", text))
                    .hint(t!("write it like 2026-05-11T09:30:00+08:00"))
            })
        });
        Ok(Self { fixed: fixed.transpose()?, zone })
    }

    pub fn now(&self) -> ZonedDateTime {
        self.fixed.unwrap_or_else(Timestamp::now).to_zoned_datetime(self.zone.clone())
    }
}

/// A time to the minute, in the owner's zone.
pub fn shown(time: Timestamp, zone: &TimeZone) -> String {
    zone.to_datetime(time).strftime("%Y-%m-%d %H:%M").to_string()
}
