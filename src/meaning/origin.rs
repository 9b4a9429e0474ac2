//! Copies a model from Hugging Face or from a folder, and proves that it runs.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use xxhash_rust::xxh3::Xxh3;

use super::download::{Download, too_large};
use super::hub::{self, Hub};
use super::model::{self, Card, Embedder};
use super::prefixes::Prefixes;
use crate::error::IoContext;
use crate::progress::Silent;
use crate::store::files;
use crate::{Environment, Error, Progress, Result};

const README: &str = "README.md";
/// The largest model of this family has 2.3 GB of weights and a 17 MB tokenizer.
const WEIGHTS_BYTES: u64 = 8 << 30;
const OTHER_BYTES: u64 = 128 << 20;

pub(crate) enum ModelOrigin {
    Folder(PathBuf),
    Hub { name: String, hub: Hub },
}

impl ModelOrigin {
    /// `given` is a folder if there is one, and otherwise a name such as `intfloat/e5-small-v2`.
    pub fn parse(given: &str, environment: &Environment) -> Result<Self> {
        let given = given.trim();
        let folder = environment.expand_home(given);
        if folder.is_dir() {
            return Ok(Self::Folder(folder.canonicalize().cannot("read", &folder)?));
        }
        let name = given.trim_start_matches(&format!("{}/", hub::ADDRESS)).trim_end_matches('/');
        if !is_hub_name(name) {
            return Err(Error::not_found(t!(
                "{given:?} is neither a folder nor a model's name",
                given
            ))
            .hint(t!(
                "give a name such as intfloat/e5-small-v2, or the folder that holds config.json"
            )));
        }
        Ok(Self::Hub { name: name.into(), hub: Hub::of(environment)? })
    }

    pub fn name(&self) -> String {
        match self {
            Self::Folder(folder) => folder.display().to_string(),
            Self::Hub { name, .. } => name.clone(),
        }
    }

    /// Whether this model is already in `folder`, under the name `installed`. Never true of a model
    /// given as a folder, which may have changed and is cheap to copy.
    pub fn is_in(&self, installed: &str, folder: &Path) -> bool {
        matches!(self, Self::Hub { name, .. } if *name == installed)
            && Embedder::try_out(folder).is_ok()
    }

    /// Fills `target`, and returns the hash of the files and the model's prefixes. A download that
    /// is cut short stays in `parts`.
    pub fn fetch(
        &self,
        target: &Path,
        parts: &Path,
        progress: &dyn Progress,
    ) -> Result<(String, Prefixes)> {
        let mut hash = Xxh3::new();
        let mut copy = |file: &str, is_optional: bool| -> Result<bool> {
            let path = target.join(file);
            files::make_folder(path.parent().unwrap_or(target))?;
            let limit = if file == model::WEIGHTS_FILE { WEIGHTS_BYTES } else { OTHER_BYTES };
            let progress: &dyn Progress = if is_optional { &Silent } else { progress };
            let found = match self {
                Self::Folder(folder) => self.copy_from(folder, file, limit, &path)?,
                Self::Hub { name, hub } => {
                    Download { hub, model: name, file, is_optional, limit, progress }
                        .run(parts, &path)?
                }
            };
            if found {
                feed(&mut hash, &path).cannot("read", &path)?;
            }
            Ok(found)
        };
        if !copy(model::CONFIG_FILE, true)? {
            return Err(self.missing());
        }
        for file in model::OPTIONAL_FILES.into_iter().chain([README]) {
            copy(file, true)?;
        }
        // An unsupported model is refused before its weights are fetched.
        let card = Card::read(target).map_err(|fault| self.unusable(&fault))?;
        for file in [model::TOKENIZER_FILE, model::WEIGHTS_FILE] {
            if !copy(file, false)? {
                return Err(self.unusable(&t!("it has no {file}", file)));
            }
        }
        Embedder::try_out(target).map_err(|fault| self.unusable(&fault))?;
        Ok((format!("{:016x}", hash.digest()), self.prefixes(&card, target)))
    }

    /// `false` if the folder has no such file.
    fn copy_from(&self, folder: &Path, file: &str, limit: u64, target: &Path) -> Result<bool> {
        let path = folder.join(file);
        if !path.is_file() {
            return Ok(false);
        }
        if fs::metadata(&path).cannot("read", &path)?.len() > limit {
            return Err(too_large(&self.name(), file, limit));
        }
        let mut copy = File::create(target).cannot("create", target)?;
        io::copy(&mut File::open(&path).cannot("read", &path)?, &mut copy)
            .and_then(|_| files::sync(&copy))
            .cannot("write", target)?;
        files::sync_parent(target).map(|()| true)
    }

    fn prefixes(&self, card: &Card, folder: &Path) -> Prefixes {
        let prompt = |roles: &[&str]| {
            roles.iter().find_map(|role| card.prompts.get(*role).filter(|p| !p.is_empty()))
        };
        let stated = Prefixes {
            query: prompt(&["query"]).cloned().unwrap_or_default(),
            passage: prompt(&["document", "passage"]).cloned().unwrap_or_default(),
        };
        if stated != Prefixes::default() {
            return stated;
        }
        // A folder may have any name. In the hub's cache, the model's name is three levels up.
        let name = self.name();
        let name = Vec::from_iter(name.rsplit(['/', '\\']).take(3)).join("/");
        let readme = files::read_text(&folder.join(README)).ok().flatten().unwrap_or_default();
        Prefixes::by_name(if readme.contains("query: ") && readme.contains("passage: ") {
            "e5"
        } else {
            &name
        })
    }

    fn missing(&self) -> Error {
        match self {
            Self::Folder(_) => {
                self.unusable(&t!("it has no {config_file}", config_file = model::CONFIG_FILE))
            }
            Self::Hub { name, hub, .. } => Error::not_found(t!(
                "{name} is not a folder here, and {host} has no such model",
                name,
                host = hub.host()
            ))
            .hint(t!("check the name; a private model needs HF_TOKEN")),
        }
    }

    fn unusable(&self, fault: &str) -> Error {
        Error::invalid(t!("can't use the model {name}: {fault}", fault, name = self.name())).hint(
            t!(
                "nothing was installed; `otolith model install` with no name fetches one that works"
            ),
        )
    }
}

fn feed(hash: &mut Xxh3, path: &Path) -> io::Result<()> {
    let (mut file, mut chunk) = (File::open(path)?, vec![0; 1 << 16]);
    while let count @ 1.. = file.read(&mut chunk)? {
        hash.update(&chunk[..count]);
    }
    Ok(())
}

/// `name` or `owner/name`. Nothing else may enter the address.
fn is_hub_name(name: &str) -> bool {
    let valid = |part: &str| {
        part.starts_with(|c: char| c.is_ascii_alphanumeric())
            && part.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
    };
    name.split('/').count() <= 2 && name.split('/').all(valid)
}
