//! Copies a model from Hugging Face or from a folder, and proves that it runs.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use ureq::Agent;
use ureq::http::Uri;
use xxhash_rust::xxh3::Xxh3;

use super::model::{self, Card, Model};
use super::prefixes::Prefixes;
use crate::error::IoContext;
use crate::progress::Silent;
use crate::store::files;
use crate::{Environment, Error, ErrorKind, Progress, Result, net};

const HUB: &str = "https://huggingface.co";
const README: &str = "README.md";
/// The largest model of this family has 2.3 GB of weights and a 17 MB tokenizer.
const WEIGHTS_BYTES: u64 = 8 << 30;
const OTHER_BYTES: u64 = 128 << 20;
const CHUNK_BYTES: usize = 1 << 20;

pub(crate) enum Origin {
    Folder(PathBuf),
    Hub { name: String, hub: Uri, agent: Agent, token: Option<String> },
}

/// A file's bytes, and how many there will be.
type Stream = (Box<dyn Read>, Option<u64>);

impl Origin {
    /// `given` is a folder if there is one, and otherwise a name such as `intfloat/e5-small-v2`.
    pub fn parse(given: &str, environment: &Environment) -> Result<Self> {
        let given = given.trim();
        let folder = environment.expand_home(given);
        if folder.is_dir() {
            return Ok(Self::Folder(folder.canonicalize().cannot("read", &folder)?));
        }
        let name = given.trim_start_matches(&format!("{HUB}/")).trim_end_matches('/');
        if !is_hub_name(name) {
            return Err(Error::not_found(format!(
                "{given:?} is neither a folder nor a model's name"
            ))
            .hint(
                "give a name such as intfloat/e5-small-v2, or the folder that holds config.json",
            ));
        }
        let hub = net::parse_url("HF_ENDPOINT", environment.get("HF_ENDPOINT").unwrap_or(HUB))?;
        let token = environment.get("HF_TOKEN").map(|token| token.trim().to_string());
        Ok(Self::Hub { name: name.into(), agent: net::agent(&hub, None), hub, token })
    }

    pub fn name(&self) -> String {
        match self {
            Self::Folder(folder) => folder.display().to_string(),
            Self::Hub { name, .. } => name.clone(),
        }
    }

    /// Whether `folder`, which was installed as `installed`, spares a download. A given folder may
    /// have changed, and is cheap to copy.
    pub fn is_in(&self, installed: &str, folder: &Path) -> bool {
        matches!(self, Self::Hub { name, .. } if *name == installed)
            && Model::try_out(folder).is_ok()
    }

    /// Fills `target`, and gives the hash of the files and the model's prefixes.
    pub fn fetch(&self, target: &Path, progress: &dyn Progress) -> Result<(String, Prefixes)> {
        let mut hash = Xxh3::new();
        if !self.copy(model::CONFIG_FILE, target, &mut hash, &Silent)? {
            return Err(self.missing());
        }
        for file in model::OPTIONAL_FILES.into_iter().chain([README]) {
            self.copy(file, target, &mut hash, &Silent)?;
        }
        // An unsupported model is refused before its weights are fetched.
        let card = Card::read(target).map_err(|fault| self.unusable(&fault))?;
        for file in [model::TOKENIZER_FILE, model::WEIGHTS_FILE] {
            if !self.copy(file, target, &mut hash, progress)? {
                return Err(self.unusable(&format!("it has no {file}")));
            }
        }
        Model::try_out(target).map_err(|fault| self.unusable(&fault))?;
        Ok((format!("{:016x}", hash.digest()), self.prefixes(&card, target)))
    }

    /// `false` if the model has no such file.
    fn copy(
        &self,
        file: &str,
        target: &Path,
        hash: &mut Xxh3,
        progress: &dyn Progress,
    ) -> Result<bool> {
        let Some((mut reader, length)) = self.open(file)? else { return Ok(false) };
        let limit = if file == model::WEIGHTS_FILE { WEIGHTS_BYTES } else { OTHER_BYTES };
        let path = target.join(file);
        files::make_folder(path.parent().unwrap_or(target))?;
        let mut copy = File::create(&path).cannot("create", &path)?;
        progress.begin(&format!("Fetching {file}"), length.unwrap_or(0));
        let (mut chunk, mut copied) = (vec![0; CHUNK_BYTES], 0);
        while length.unwrap_or(0).max(copied) <= limit {
            let count = reader.read(&mut chunk).map_err(|cause| self.interrupted(file, &cause))?;
            if count == 0 {
                return files::sync(&copy)
                    .cannot("write", &path)
                    .and(files::sync_parent(&path))
                    .map(|()| true);
            }
            copy.write_all(&chunk[..count]).cannot("write", &path)?;
            hash.update(&chunk[..count]);
            copied += count as u64;
            progress.advance(count as u64);
        }
        Err(self.unusable(&format!("its {file} is larger than {} MB", limit >> 20)))
    }

    fn open(&self, file: &str) -> Result<Option<Stream>> {
        let (name, hub, agent, token) = match self {
            Self::Folder(folder) => return open_file(&folder.join(file)),
            Self::Hub { name, hub, agent, token } => (name, hub.to_string(), agent, token),
        };
        let mut request =
            agent.get(format!("{}/{name}/resolve/main/{file}", hub.trim_end_matches('/')));
        if let Some(token) = token {
            request = request.header("Authorization", format!("Bearer {token}"));
        }
        let response = request.call().map_err(|cause| self.interrupted(file, &cause))?;
        match response.status().as_u16() {
            200 => {
                let length = response.body().content_length();
                Ok(Some((Box::new(response.into_body().into_reader()), length)))
            }
            // The hub doesn't tell a model that is missing from one that is private.
            401 | 403 | 404 => Ok(None),
            status => Err(self.interrupted(file, &format!("the server answered {status}"))),
        }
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
        // A folder may have any name. In the hub's own cache, the model's is three levels up.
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
            Self::Folder(_) => self.unusable(&format!("it has no {}", model::CONFIG_FILE)),
            Self::Hub { name, hub, .. } => Error::not_found(format!(
                "{name} is not a folder here, and {} has no such model",
                net::host(hub)
            ))
            .hint("check the name; a private model needs HF_TOKEN"),
        }
    }

    fn unusable(&self, fault: &str) -> Error {
        Error::invalid(format!("can't use the model {}: {fault}", self.name())).hint(
            "nothing was installed; `otolith model install` with no name fetches one that works",
        )
    }

    fn interrupted(&self, file: &str, cause: &dyn std::fmt::Display) -> Error {
        let (from, next_step) = match self {
            Self::Folder(_) => (self.name(), "check the folder"),
            Self::Hub { hub, .. } => {
                (net::host(hub).into(), "try again, or name a mirror in HF_ENDPOINT")
            }
        };
        Error::new(ErrorKind::Io, format!("can't fetch {file} from {from}: {cause}"))
            .hint(format!("nothing was installed; {next_step}"))
    }
}

fn open_file(path: &Path) -> Result<Option<Stream>> {
    let open = || -> io::Result<Stream> {
        let file = File::open(path)?;
        let length = file.metadata()?.len();
        Ok((Box::new(file), Some(length)))
    };
    path.is_file().then(open).transpose().cannot("read", path)
}

/// `name` or `owner/name`. Nothing else may enter the address.
fn is_hub_name(name: &str) -> bool {
    let valid = |part: &str| {
        part.starts_with(|c: char| c.is_ascii_alphanumeric())
            && part.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
    };
    name.split('/').count() <= 2 && name.split('/').all(valid)
}
