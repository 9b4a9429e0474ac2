//! Where the workspace is, and what `.otolith/config.toml` says.

mod machine;

use std::path::{Path, PathBuf};

use jiff::tz::TimeZone;
use serde::Deserialize;

use crate::access::Profiles;
use crate::capture::{self, OpenClaw};
use crate::error::IoContext;
use crate::messages::Language;
use crate::store::lock::WriteLock;
use crate::store::root::{self, Root};
use crate::store::{files, machine_config};
use crate::{Environment, Error, Result};

const VERSION: u32 = crate::store::format::CURRENT;

/// What `init` writes. Everything is commented out, so defaults can improve under it.
pub(crate) const TEMPLATE: &str = include_str!("config.template.toml");

/// A workspace's place and settings.
#[derive(Debug, Clone)]
pub struct Config {
    pub(crate) root: Root,
    pub(crate) environment: Environment,
    pub(crate) settings: Settings,
    pub(crate) language: Language,
    time_zone: Option<TimeZone>,
    /// The workspace's config says that a webhook was moved out of it.
    pub(crate) had_webhook: bool,
}

/// The file's contents. An unknown key is refused: a misspelt profile rule must not pass quietly.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Settings {
    version: Option<u32>,
    language: Option<String>,
    timezone: Option<String>,
    /// Senders whose messages are the owner's, as `channel:id` or a bare ID.
    pub owners: Vec<String>,
    /// More folders of the workspace to search.
    pub folders: Vec<String>,
    /// What is not searched, as lines of a `.gitignore`.
    exclude: Vec<String>,
    /// After how many days a preference from `pref` expires. 0 is never.
    pub pref_days: u16,
    pub capture: capture::CaptureSettings,
    pub backup: crate::backup::BackupSettings,
    pub judge: crate::llm::JudgeSettings,
    pub notice: crate::upkeep::notice::NoticeSettings,
    pub profiles: Profiles,
    pub projects: crate::store::place::Sharing,
    pub recall: crate::recall::RecallSettings,
    pub meaning: crate::meaning::MeaningSettings,
}

impl Config {
    /// Reads the settings of the workspace in `folder`. Neither has to exist yet.
    ///
    /// A restore that a crash cut short is settled first, since it may be replacing the settings.
    pub fn load(folder: impl AsRef<Path>, environment: Environment) -> Result<Self> {
        let folder = folder.as_ref();
        let folder = std::path::absolute(folder).cannot("use the workspace", folder)?;
        if folder.exists() && !folder.is_dir() {
            return Err(Error::invalid(t!(
                "the workspace {folder} is not a folder",
                folder = folder.display()
            ))
            .hint(t!("name a folder with --workspace")));
        }
        let memory = environment
            .path("MEMORY_DIR")
            .and_then(|memory| std::path::absolute(memory).ok())
            .filter(|memory| memory.parent() == Some(&folder));
        let root = Root::new(folder, memory).configured(
            Language::default(),
            Vec::new(),
            environment.data_folder(),
        );
        WriteLock::await_restore(&root)?;
        let read = |path: &Path| {
            let text = files::read_text(path)?.unwrap_or_default();
            let config = Self::parse(&text, root.clone(), environment.clone());
            config.map(|config| (text, config)).map_err(|cause| not_valid(path, &cause))
        };
        let (text, config) = read(&root.join(root::CONFIG))?;
        // Where the address can't be moved, it goes on working from where it is.
        let _ = config.move_webhook();
        let Some(file) = machine_config::find(&root, &environment) else { return Ok(config) };
        let _ = machine_config::link(&root, &file);
        machine::beneath(&text, &read(&file)?.0)
            .and_then(|both| Self::parse(&both, root.clone(), environment.clone()))
            .map(|both| Self { had_webhook: config.had_webhook, ..both })
            .map_err(|cause| not_valid(&file, &cause))
    }

    /// The workspace to use when the caller names none: `OTOLITH_WORKSPACE`, else the parent of
    /// `MEMORY_DIR`, else OpenClaw's if there is one, else `~/otolith`.
    pub fn default_folder(environment: &Environment) -> Result<PathBuf> {
        let above_memory = || {
            Some(std::path::absolute(environment.path("MEMORY_DIR")?).ok()?.parent()?.to_path_buf())
        };
        environment
            .path("OTOLITH_WORKSPACE")
            .or_else(above_memory)
            .or_else(|| OpenClaw::default_workspace(environment))
            .or_else(|| Some(environment.home()?.join("otolith")))
            .ok_or_else(|| {
                Error::invalid(t!("HOME is not set, so there is no default workspace"))
                    .hint(t!("name one with --workspace"))
            })
    }

    fn parse(text: &str, root: Root, environment: Environment) -> Result<Self, String> {
        let settings: Settings = toml_edit::de::from_str(text).map_err(|error| {
            // The parser's own display quotes the line, which may hold a webhook's token.
            let line = error.span().map_or(1, |span| text[..span.start].matches('\n').count() + 1);
            t!("line {line}: {message}", line, message = error.message().trim())
        })?;
        if let Some(version) = settings.version.filter(|version| *version > VERSION) {
            return Err(t!("it has version {version}, from a newer otolith", version));
        }
        let language = match &settings.language {
            Some(name) => Language::named(name)
                .ok_or_else(|| t!("language is {name:?}, but must be \"en\" or \"zh\"", name))?,
            None => environment.language(),
        };
        let time_zone = settings.timezone.as_deref().map(|name| {
            TimeZone::get(name)
                .map_err(|_| t!("timezone {name:?} is not a name like \"Asia/Shanghai\"", name))
        });
        let (time_zone, had_webhook) = (time_zone.transpose()?, text.contains(machine::MOVED));
        let root = root
            .configured(language, settings.folders.clone(), environment.data_folder())
            .excluding(crate::store::excluded::patterns(&settings.exclude)?);
        Ok(Self { root, environment, settings, language, time_zone, had_webhook })
    }

    /// Whether `text` would load as the config.
    pub(crate) fn accepts(&self, text: &str) -> bool {
        Self::parse(text, self.root.clone(), self.environment.clone()).is_ok()
    }

    /// The owner's time zone, if the settings name one.
    pub fn time_zone(&self) -> Option<&TimeZone> {
        self.time_zone.as_ref()
    }

    /// The workspace's folder, as an absolute path.
    pub fn folder(&self) -> &Path {
        self.root.folder()
    }

    #[doc(hidden)]
    pub fn environment(&self) -> &Environment {
        &self.environment
    }

    /// Whether the settings name the language, which otherwise follows the locale.
    #[doc(hidden)]
    pub fn names_language(&self) -> bool {
        self.settings.language.is_some()
    }

    #[doc(hidden)]
    pub fn language(&self) -> Language {
        self.language
    }
}

fn not_valid(path: &Path, cause: &str) -> Error {
    Error::damaged(t!("{path} is not valid: {cause}", cause, path = path.display()))
        .hint(t!("mend that line, or move the file away to use the defaults"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str, variables: &[(&str, &str)]) -> Result<Config, String> {
        Config::parse(text, Root::new("/w".into(), None), variables.iter().copied().collect())
    }

    #[test]
    fn language_follows_the_locale_unless_set() {
        let chinese = [("LANG", "zh_CN.UTF-8")];
        assert_eq!(parse("", &chinese).unwrap().language, Language::Chinese);
        assert_eq!(parse("language = 'EN'", &chinese).unwrap().language, Language::English);
        assert_eq!(parse(TEMPLATE, &[("LANG", "C")]).unwrap().language, Language::English);
    }

    #[test]
    fn a_mistake_is_named_with_its_line() {
        let error = parse("\n[profiles.team]\nraed = ['memory']", &[]).unwrap_err();
        assert!(error.starts_with("line 3: unknown field `raed`"), "{error}");
        assert!(parse("timezone = 'Mars/Base'", &[]).unwrap_err().contains("Mars/Base"));
        assert!(parse("version = 9", &[]).unwrap_err().contains("newer otolith"));
    }
}
