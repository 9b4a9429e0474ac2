//! Asking Hugging Face, or a mirror of it, for one of a model's files.

use ureq::Body;
use ureq::http::{Response, Uri};

use crate::net::{self, Setback};
use crate::{Environment, Error, ErrorKind, Result};

pub(super) const ADDRESS: &str = "https://huggingface.co";
const MOST_REDIRECTS: usize = 10;

pub(crate) struct Hub {
    url: Uri,
    token: Option<String>,
}

/// The answer at the end of the redirects.
pub(super) struct Answer {
    pub response: Response<Body>,
    /// The address that gave the answer.
    pub from: Uri,
    /// The file's SHA-256, which the hub gives for a large one.
    pub hash: Option<String>,
}

/// Why a try failed.
pub(super) struct FailedFetch {
    pub error: Error,
    /// `None` if another try would fail too.
    pub setback: Option<Setback>,
}

impl From<Error> for FailedFetch {
    fn from(error: Error) -> Self {
        Self { error, setback: None }
    }
}

impl Hub {
    pub fn of(environment: &Environment) -> Result<Self> {
        let url = net::parse_url("HF_ENDPOINT", environment.get("HF_ENDPOINT").unwrap_or(ADDRESS))?;
        Ok(Self { url, token: environment.get("HF_TOKEN").map(|token| token.trim().into()) })
    }

    pub fn host(&self) -> &str {
        net::host(&self.url)
    }

    pub fn is_at(&self, url: &Uri) -> bool {
        (url.scheme(), net::host(url)) == (self.url.scheme(), self.host())
    }

    /// Asks for the file from byte `start` on.
    ///
    /// Redirects are followed here, since the hash comes with the first of them and a failure must
    /// name the host that failed.
    pub(super) fn get(&self, model: &str, file: &str, start: u64) -> Result<Answer, FailedFetch> {
        let url =
            format!("{}/{model}/resolve/main/{file}", self.url.to_string().trim_end_matches('/'));
        let (mut url, mut hash) = (net::parse_url("HF_ENDPOINT", &url)?, None);
        for _ in 0..=MOST_REDIRECTS {
            let request = net::agent(&url, None)?.get(&url).config().max_redirects(0).build();
            // A range counts the bytes as they are sent, so they must not be compressed.
            let mut request = request.header("Accept-Encoding", "identity");
            if start > 0 {
                request = request.header("Range", format!("bytes={start}-"));
            }
            if let Some(token) = self.token.as_ref().filter(|_| self.is_at(&url)) {
                request = request.header("Authorization", format!("Bearer {token}"));
            }
            let response = request.call().map_err(|cause| {
                let what = t!(
                    "can't be reached{by_way_of}: {cause}",
                    cause,
                    by_way_of = net::by_way_of(&url)
                );
                self.failed(file, &url, &what, Some(Setback::default()))
            })?;
            hash = hash.or_else(|| sha256(&response));
            let location =
                header(&response, "location").filter(|_| response.status().is_redirection());
            let Some(location) = location else { return Ok(Answer { response, from: url, hash }) };
            url = resolve(&url, location)
                .ok_or_else(|| self.failed(file, &url, t!("redirects to no web address"), None))?;
        }
        Err(self.failed(file, &url, t!("redirects in a circle"), None))
    }

    /// `what` completes "HOST …". Only hosts are named, since a storage address holds a signature.
    pub(super) fn failed(
        &self,
        file: &str,
        at: &Uri,
        what: &str,
        setback: Option<Setback>,
    ) -> FailedFetch {
        let (who, next_step): (String, String) = match self.is_at(at) {
            true => (self.host().into(), t!("try again, or name a mirror in HF_ENDPOINT").into()),
            false => (
                t!(
                    "{host} sends it on to {host2}, which",
                    host = self.host(),
                    host2 = net::host(at)
                ),
                t!(
                    "try again, or name a mirror in HF_ENDPOINT that doesn't need {host}",
                    host = net::host(at)
                ),
            ),
        };

        let error =
            Error::new(ErrorKind::Io, t!("can't fetch {file}: {who} {what}", file, who, what));
        FailedFetch {
            error: error.hint(t!("nothing was installed; {next_step}", next_step)),
            setback,
        }
    }
}

pub(super) fn header<'a>(response: &'a Response<Body>, name: &str) -> Option<&'a str> {
    response.headers().get(name)?.to_str().ok()
}

/// The file's hash. A plain `ETag` won't do: the hub's storage gives another hash of that length.
fn sha256(response: &Response<Body>) -> Option<String> {
    let tag = header(response, "x-linked-etag")?.trim_start_matches("W/").trim_matches('"');
    hex::decode(tag).ok().filter(|hash| hash.len() == 32).map(hex::encode)
}

fn resolve(base: &Uri, location: &str) -> Option<Uri> {
    let (scheme, authority) = (base.scheme_str()?, base.authority()?);
    let whole = match location {
        _ if location.starts_with("//") => format!("{scheme}:{location}"),
        _ if location.starts_with('/') => format!("{scheme}://{authority}{location}"),
        _ if location.split('/').next()?.ends_with(':') => location.into(),
        _ => format!("{scheme}://{authority}{}/{location}", base.path().rsplit_once('/')?.0),
    };
    net::parse_url("", &whole).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_redirect_is_read_in_each_of_its_forms() {
        let to = |location| resolve(&"https://hub.test/a/b?c".parse().unwrap(), location);
        assert_eq!(to("http://cdn.test/x?s=1").unwrap(), "http://cdn.test/x?s=1");
        assert_eq!(to("//cdn.test/x").unwrap(), "https://cdn.test/x");
        assert_eq!(to("/x?from=https://y").unwrap(), "https://hub.test/x?from=https://y");
        assert_eq!(to("x").unwrap(), "https://hub.test/a/x");
        assert_eq!(to("file:///x"), None);
    }
}
