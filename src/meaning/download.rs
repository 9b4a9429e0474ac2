//! Fetching one file to its end, through dropped connections and from one run to the next.

use std::fs;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use super::hub::{Answer, FailedFetch, Hub, header};
use crate::error::IoContext;
use crate::net::{Patience, Setback};
use crate::store::files;
use crate::{Error, Progress, Result};

const CHUNK_BYTES: usize = 1 << 20;

pub(super) struct Download<'a> {
    pub hub: &'a Hub,
    pub model: &'a str,
    pub file: &'a str,
    /// Whether the model may lack this file.
    pub is_optional: bool,
    pub limit: u64,
    pub progress: &'a dyn Progress,
}

/// What has arrived of a file.
struct PartialFile {
    path: PathBuf,
    /// Identifies the file's revision. It is stored beside the partial file, for the next run.
    version: Option<String>,
}

impl PartialFile {
    fn open(folder: &Path, model: &str, file: &str) -> Result<Self> {
        files::make_folder(folder)?;
        let path = folder.join(crate::hash::short_hash(&format!("{model}/{file}")));
        Ok(Self { version: files::read_text(&path.with_extension("version"))?, path })
    }

    fn length(&self) -> u64 {
        self.version.as_ref().and(fs::metadata(&self.path).ok()).map_or(0, |part| part.len())
    }

    fn clear(&mut self) -> Result<()> {
        self.version = None;
        files::remove(&self.path.with_extension("version"))?;
        files::remove(&self.path)
    }
}

impl Download<'_> {
    /// Puts the file at `target`, or returns `false` if the model has no such file. After a
    /// failure, what has arrived stays in `parts`.
    pub fn run(&self, parts: &Path, target: &Path) -> Result<bool> {
        let mut part = PartialFile::open(parts, self.model, self.file)?;
        let (mut patience, mut furthest) = (Patience::default(), part.length());
        loop {
            let FailedFetch { error, setback } = match self.try_once(&mut part) {
                Ok(true) => {
                    return files::rename(&part.path, target).and(part.clear()).map(|()| true);
                }
                Ok(false) => return Ok(false),
                Err(failed) => failed,
            };
            if part.length() > furthest {
                (patience, furthest) = (Patience::default(), part.length());
            }
            let Some(wait) = setback.and_then(|setback| patience.after(setback)) else {
                if !part.path.with_extension("version").exists() {
                    part.clear()?;
                }
                return Err(error);
            };
            self.progress.begin(
                &t!(
                    "Trying {file} again in {seconds} s",
                    file = self.file,
                    seconds = wait.as_secs()
                ),
                0,
            );
            std::thread::sleep(wait);
        }
    }

    fn try_once(&self, part: &mut PartialFile) -> Result<bool, FailedFetch> {
        let had = part.length();
        let Answer { response, from, hash } = self.hub.get(self.model, self.file, had)?;
        let failed = |what: &str, setback| self.hub.failed(self.file, &from, what, setback);
        let again = Some(Setback::default());
        let (start, length) = match response.status().as_u16() {
            200 => (0, response.body().content_length()),
            206 | 416 if had > 0 => {
                header(&response, "content-range").and_then(range).unwrap_or((u64::MAX, None))
            }
            404 if self.is_optional || self.hub.is_at(&from) => return Ok(false),
            // The hub doesn't tell a model that is missing from one that is private.
            401 | 403 if self.is_optional && self.hub.is_at(&from) => return Ok(false),
            status => {
                let setback = Setback::of(response.status(), response.headers());
                let is_gated = matches!(status, 401 | 403) && self.hub.is_at(&from);
                let reason = if is_gated { t!(" (a gated model needs HF_TOKEN)") } else { "" };
                return Err(failed(
                    &t!("answered {status}{reason}", reason, status = response.status()),
                    setback,
                ));
            }
        };
        let tag =
            hash.as_deref().or(header(&response, "etag")).or(header(&response, "last-modified"));
        let version = format!("{} {}", tag.unwrap_or_default(), length.unwrap_or_default());
        if start == 0 {
            part.clear()?;
            // With only the length to go by, a later run could join two revisions.
            if tag.is_some() {
                files::replace(&part.path.with_extension("version"), version.as_bytes())?;
            }
            part.version = Some(version);
        } else if start != had || part.version != Some(version) {
            part.clear()?;
            return Err(failed(t!("no longer has the file that was begun"), again));
        }

        if let Err(cause) = self.append(part, response.into_body().into_reader(), length)? {
            return Err(failed(&t!("broke off: {cause}", cause), again));
        }
        if hash.is_some() && files::hash(&part.path)? != hash {
            part.clear()?;
            // The damage may be in what an earlier try left, so one whole download is worth it.
            return Err(failed(
                t!("sent bytes that don't match the file's SHA-256 hash"),
                again.filter(|_| start > 0),
            ));
        }
        Ok(true)
    }

    /// Appends the body to the part. The inner error is the connection's, the outer one local.
    fn append(
        &self,
        part: &mut PartialFile,
        mut body: impl Read,
        length: Option<u64>,
    ) -> Result<io::Result<()>> {
        let (path, mut copied) = (part.path.clone(), part.length());
        let mut copy = files::owner_only().append(true).open(&path).cannot("create", &path)?;
        self.progress.begin(&t!("Fetching {file}", file = self.file), length.unwrap_or(0));
        self.progress.advance(copied);
        let mut chunk = vec![0; CHUNK_BYTES];
        while length.unwrap_or(0).max(copied) <= self.limit {
            let count = match body.read(&mut chunk) {
                Ok(0) if copied < length.unwrap_or(0) => {
                    return Ok(Err(io::ErrorKind::UnexpectedEof.into()));
                }
                Ok(0) => return files::sync(&copy).cannot("write", &path).map(Ok),
                Ok(count) => count,
                Err(cause) => return Ok(Err(cause)),
            };
            copy.write_all(&chunk[..count]).cannot("write", &path)?;
            copied += count as u64;
            self.progress.advance(count as u64);
        }
        part.clear().and(Err(too_large(self.model, self.file, self.limit)))
    }
}

pub(super) fn too_large(model: &str, file: &str, limit: u64) -> Error {
    Error::invalid(t!(
        "can't use the model {model}: its {file} is larger than {limit} MB",
        model,
        file,
        limit = limit >> 20
    ))
    .hint(t!("nothing was installed; choose a smaller one"))
}

/// The first byte and the whole length, from `bytes 100-199/200`.
fn range(header: &str) -> Option<(u64, Option<u64>)> {
    let (bytes, length) = header.strip_prefix("bytes ")?.split_once('/')?;
    Some((bytes.split_once('-')?.0.parse().ok()?, length.parse().ok()))
}
