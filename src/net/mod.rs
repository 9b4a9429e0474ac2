//! The one way out to the network, for the few features that the owner points at a server.

mod patience;
mod proxy;

use std::net::IpAddr;
use std::time::Duration;

use ureq::Agent;
use ureq::config::RedirectAuthHeaders;
use ureq::http::Uri;
use ureq::tls::{RootCerts, TlsConfig};

pub(crate) use patience::{Patience, Setback, retry_after};

use crate::{Error, Result};

/// A connection that takes this long to open, or stays silent this long, is given up.
const CONNECT: Duration = Duration::from_secs(20);
const SILENCE: Duration = Duration::from_secs(120);

/// Parses an address that the owner gave. An error names `setting`, never the address, since
/// addresses hold tokens.
pub(crate) fn parse_url(setting: &str, url: &str) -> Result<Uri> {
    let web =
        |url: &Uri| matches!(url.scheme_str(), Some("http" | "https")) && url.host().is_some();
    url.trim().parse().ok().filter(web).ok_or_else(|| {
        Error::invalid(t!("{setting} is not a web address", setting))
            .hint(t!("start it with http:// or https://"))
    })
}

/// The address with `route` at its end once, since people paste it with or without.
pub(crate) fn with_route(url: &str, route: &str) -> String {
    let url = url.trim();
    let (path, query) = url.split_at(url.find('?').unwrap_or(url.len()));
    format!("{}{route}{query}", path.trim_end_matches('/').trim_end_matches(route))
}

/// The part of an address that is safe to show.
pub(crate) fn host(url: &Uri) -> &str {
    let authority = url.authority().map_or("", |authority| authority.as_str());
    authority.rsplit('@').next().unwrap_or(authority)
}

/// A client for requests to `url`. `limit` bounds each whole request.
///
/// It trusts the certificates that the system does, so a company's own authority works, and takes
/// the usual proxy variables, except for a server on this machine. Error statuses come back as
/// responses, whose bodies give the reason.
pub(crate) fn agent(url: &Uri, limit: Option<Duration>) -> Result<Agent> {
    let builder = Agent::config_builder()
        .proxy(proxy_for(url)?)
        .tls_config(TlsConfig::builder().root_certs(roots(url)).build())
        .user_agent(concat!("otolith/", env!("CARGO_PKG_VERSION")))
        .http_status_as_error(false)
        .redirect_auth_headers(RedirectAuthHeaders::SameHost)
        .timeout_connect(Some(CONNECT))
        .timeout_per_read(Some(SILENCE))
        .timeout_per_write(Some(SILENCE))
        .timeout_global(limit);
    Ok(builder.build().new_agent())
}

/// A slim container has no certificates of its own, so there the usual authorities are trusted.
#[cfg(target_os = "linux")]
fn roots(url: &Uri) -> RootCerts {
    static HAS_NONE: std::sync::LazyLock<bool> =
        std::sync::LazyLock::new(|| rustls_native_certs::load_native_certs().certs.is_empty());
    match url.scheme_str() == Some("https") && *HAS_NONE {
        true => RootCerts::WebPki,
        false => RootCerts::PlatformVerifier,
    }
}

#[cfg(not(target_os = "linux"))]
fn roots(_: &Uri) -> RootCerts {
    RootCerts::PlatformVerifier
}

fn proxy_for(url: &Uri) -> Result<Option<ureq::Proxy>> {
    proxy::choose(url, |name| std::env::var(name).ok())
}

/// Words to put after "can't be reached", since the fault may be the proxy's.
pub(crate) fn by_way_of(url: &Uri) -> String {
    let proxy = proxy_for(url).ok().flatten();
    proxy
        .map(|it| t!(" through the proxy at {host}:{port}", host = it.host(), port = it.port()))
        .unwrap_or_default()
}

fn bare_host(url: &Uri) -> &str {
    url.host().unwrap_or_default().trim_matches(['[', ']'])
}

pub(crate) fn is_local(url: &Uri) -> bool {
    let host = bare_host(url);
    host.eq_ignore_ascii_case("localhost")
        || host.parse().is_ok_and(|address: IpAddr| address.is_loopback())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_base_address_and_a_whole_route_are_the_same() {
        for url in ["http://h/v1", "http://h/v1/", " http://h/v1/embeddings/"] {
            assert_eq!(with_route(url, "/embeddings"), "http://h/v1/embeddings");
        }
        assert_eq!(
            with_route("http://h/d?api-version=2", "/embeddings"),
            "http://h/d/embeddings?api-version=2"
        );
    }

    #[test]
    fn only_the_host_of_an_address_is_shown() {
        let url = parse_url("url", " https://me:hunter2@example.com:8443/v1?key=abc\n").unwrap();
        assert_eq!(host(&url), "example.com:8443");
        let error = parse_url("url", "example.com/token123").unwrap_err().to_string();
        assert_eq!(error, "url is not a web address; start it with http:// or https://");
    }

    #[test]
    fn this_machine_is_known_by_all_its_names() {
        let local = |url| is_local(&parse_url("url", url).unwrap());
        assert!(
            local("http://LocalHost:11434")
                && local("http://127.0.0.1")
                && local("http://[::1]:80")
        );
        assert!(!local("https://localhost.example.com"));
    }
}
