//! A launch agent, on macOS.

use otolith::internal::{remove_file, update_file};
use otolith::{Environment, Result};

use super::{Job, MINUTES, Program, SetupPlan, xml_text};
use crate::hosts::home;
use crate::hosts::setup::path_text;

pub(super) fn plan(
    plan: &mut SetupPlan,
    launchctl: Program,
    job: Job,
    environment: &Environment,
    remove: bool,
) -> Result<()> {
    let file = home(environment)?.join(format!("Library/LaunchAgents/{}.plist", job.name));
    let path = path_text(&file)?;
    let text = plist(&job);
    let current = || {
        std::fs::read(&file).is_ok_and(|bytes| bytes == text.as_bytes())
            && launchctl.run(&["list", &job.name]).is_ok()
    };
    if if remove { !file.exists() } else { current() } {
        return Ok(());
    }
    let what = match remove {
        true => t!("Unload and remove {path}", path),
        false => t!(
            "Write and load {path}, which runs `tick` every {minutes} minutes",
            path,
            minutes = MINUTES
        ),
    };
    plan.change(what, move || {
        // This fails if the agent is not loaded, which is fine.
        launchctl.output(&["unload", &path], &[])?;
        if remove {
            return remove_file(&file);
        }
        update_file(&file, |_| Ok(Some(text.clone())))?;
        launchctl.run(&["load", "-w", &path]).map(drop)
    });
    Ok(())
}

fn plist(job: &Job) -> String {
    let string = |text: &str| format!("<string>{}</string>", xml_text(text));
    let words = job.words();
    let words: String = words.map(|word| format!("    {}\n", string(word))).collect();
    let variables = job.variables.iter();
    let variables: String = variables
        .map(|(name, value)| format!("    <key>{name}</key>{}\n", string(value)))
        .collect();
    let (label, seconds) = (&job.name, MINUTES * 60);
    format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
  <key>Label</key><string>{label}</string>
  <key>ProgramArguments</key>
  <array>
{words}  </array>
  <key>EnvironmentVariables</key>
  <dict>
{variables}  </dict>
  <key>StartInterval</key><integer>{seconds}</integer>
  <key>RunAtLoad</key><true/>
  <key>ProcessType</key><string>Background</string>
</dict>
</plist>
"#
    )
}
