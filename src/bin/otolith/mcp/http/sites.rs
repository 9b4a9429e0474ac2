//! Keeping out web pages, which a browser lets reach this machine under any name.

use std::net::IpAddr;

use axum::http::header::{HOST, ORIGIN};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderValue, Uri};

/// What a container calls the machine that it runs on.
const CONTAINER_HOSTS: [&str; 3] =
    ["host.docker.internal", "host.containers.internal", "host.lima.internal"];
/// A tunnel or proxy adds one of these headers, and passes on a public name that we can't know.
const PROXY_HEADERS: [&str; 4] =
    ["forwarded", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto"];

pub struct Sites {
    /// Whether the server is on loopback. If not, it is called by names that it can't know.
    pub is_loopback: bool,
    pub hosts: Vec<String>,
    pub origins: Vec<String>,
}

impl Sites {
    pub fn refusal(&self, headers: &HeaderMap) -> Option<&'static str> {
        let is_proxied = PROXY_HEADERS.iter().any(|name| headers.contains_key(*name));
        // A page can send a proxy's headers too, but it can't post without an Origin.
        if !headers.get_all(ORIGIN).iter().all(|origin| self.allows_origin(origin)) {
            Some("This Origin is not allowed. The server's --allow-origin admits one.")
        } else if self.is_loopback
            && !is_proxied
            && !headers.get(HOST).is_some_and(|it| self.allows_host(it))
        {
            Some("This Host is not allowed. The server's --allow-host admits one.")
        } else {
            None
        }
    }

    fn allows_origin(&self, origin: &HeaderValue) -> bool {
        let origin = origin.to_str().unwrap_or_default();
        let is_local = |url: Uri| {
            let name = url.host().map(bare).unwrap_or_default();
            name == "localhost" || name.parse().is_ok_and(|address: IpAddr| address.is_loopback())
        };
        parse_origin(origin).is_ok_and(|origin| {
            self.origins.contains(&origin) || origin.parse().is_ok_and(is_local)
        })
    }

    /// Only a name can be pointed at this machine by someone else, so any IP address passes.
    fn allows_host(&self, host: &HeaderValue) -> bool {
        parse_host(host.to_str().unwrap_or_default()).is_ok_and(|name| {
            name == "localhost"
                || name.parse::<IpAddr>().is_ok()
                || CONTAINER_HOSTS.contains(&name.as_str())
                || self.hosts.contains(&name)
        })
    }
}

/// A host's name without its port, since a tunnel may have any port.
pub fn parse_host(given: &str) -> Result<String, String> {
    let host = given.trim().parse().map(|authority: Authority| bare(authority.host()));
    host.map_err(|_| t!("give a name such as memory.example.com").into())
}

/// An origin as a browser writes it: in lower case, with no path and no default port.
pub fn parse_origin(given: &str) -> Result<String, String> {
    let url: Uri = given.trim().to_ascii_lowercase().parse().unwrap_or_default();
    let (scheme, host) = url
        .scheme_str()
        .zip(url.host())
        .ok_or(t!("give a scheme and a host, such as https://chat.example.com"))?;
    Ok(match (scheme, url.port_u16()) {
        ("http", Some(80)) | ("https", Some(443)) | (_, None) => format!("{scheme}://{host}"),
        (_, Some(port)) => format!("{scheme}://{host}:{port}"),
    })
}

fn bare(host: &str) -> String {
    host.trim_matches(['[', ']']).to_ascii_lowercase()
}
