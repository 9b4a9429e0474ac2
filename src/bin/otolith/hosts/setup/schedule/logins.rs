//! Variables that hold a password, such as a proxy's, kept in a file that only the owner can read.
//!
//! Other users can read a unit or a launch agent, and cron writes its commands to the system's log.

use std::path::PathBuf;

use otolith::Result;
use otolith::internal::remove_file;

use super::{Setup, SetupPlan};
use crate::hosts::setup::{path_text, shell_word};

/// Reads the file if it is there, then runs the command: upkeep must go on without the file.
const READ_THEN_RUN: &str = r#"[ -r "$0" ] && . "$0"; exec "$@""#;

pub(super) struct Logins {
    file: PathBuf,
    variables: Vec<(&'static str, String)>,
}

impl Logins {
    /// Takes the variables that hold a login out of `variables`.
    pub fn take(
        variables: &mut Vec<(&'static str, String)>,
        job: &str,
        setup: &Setup,
    ) -> Option<Self> {
        let has_login = |(name, value): &mut (&str, String)| {
            name.to_lowercase().ends_with("_proxy") && value.contains('@')
        };
        let variables = variables.extract_if(.., has_login).collect();
        Some(Self { file: setup.environment.data_folder()?.join("schedule").join(job), variables })
    }

    /// The words that go before the job's command, so that it gets the variables.
    pub fn prelude(&self) -> Result<Vec<String>> {
        if self.variables.is_empty() {
            return Ok(Vec::new());
        }
        Ok(vec!["/bin/sh".into(), "-c".into(), READ_THEN_RUN.into(), path_text(&self.file)?])
    }

    pub fn plan(self, plan: &mut SetupPlan, remove: bool) -> Result<()> {
        let Self { file, variables } = self;
        if !remove && !variables.is_empty() {
            let line =
                |(name, value): &(&str, String)| format!("export {name}={}\n", shell_word(value));
            let text: String = variables.iter().map(line).collect();
            plan.edit(t!("Keep the proxy's login, for you alone, in"), file, move |_| {
                Ok(Some(text.clone()))
            })?;
        } else if file.exists() {
            plan.change(
                t!("Remove the proxy's login in {file}", file = file.display()),
                move || remove_file(&file),
            );
        }
        Ok(())
    }
}
