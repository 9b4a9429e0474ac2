//! Which proxy the usual variables name for an address.

use std::net::IpAddr;

use ureq::http::Uri;
use ureq::{Proxy, ProxyProtocol};

use crate::{Error, Result};

/// The proxy for `url`, if it needs one. `variable` reads the environment.
///
/// A value that can't be used is an error, since going round a proxy may be forbidden or unsafe.
pub(super) fn choose(
    url: &Uri,
    variable: impl Fn(&str) -> Option<String>,
) -> Result<Option<Proxy>> {
    let read = |name: &str| {
        [name.to_string(), name.to_uppercase()].into_iter().find_map(|name| {
            let value = variable(&name).filter(|value| !value.trim().is_empty())?;
            Some((name, value))
        })
    };
    let names = match url.scheme_str() {
        Some("https") => ["https_proxy", "all_proxy", "http_proxy"],
        _ => ["http_proxy", "all_proxy", "https_proxy"],
    };
    let Some((name, value)) = names.into_iter().find_map(read) else { return Ok(None) };
    let exempt = read("no_proxy").map(|(_, list)| list).unwrap_or_default();
    let exempt = Vec::from_iter(exempt.split([',', ' ']).filter(|entry| !entry.is_empty()));
    if super::is_local(url) || exempt.iter().any(|entry| is_in_range(url, entry) == Some(true)) {
        return Ok(None);
    }
    let proxy = build(value.trim(), &exempt).map_err(|_| {
        Error::invalid(t!("${name} is not the address of a proxy", name))
            .hint(t!("write it as http://HOST:PORT or socks5://HOST:PORT, or unset it"))
    })?;
    Ok((!proxy.is_no_proxy(url)).then_some(proxy))
}

fn build(address: &str, exempt: &[&str]) -> Result<Proxy, ureq::Error> {
    let given = Proxy::new(address)?;
    // Where a proxy is needed, this machine often can't look the name up, or gets a false answer.
    let builder = Proxy::builder(given.protocol())
        .resolve_target(given.protocol() == ProxyProtocol::Socks4)
        .host(given.host())
        .port(given.port());
    let builder = given.username().into_iter().fold(builder, |builder, it| builder.username(it));
    let builder = given.password().into_iter().fold(builder, |builder, it| builder.password(it));
    // As in other programs, a domain stands for itself and all that is under it.
    let exempt = exempt.iter().map(|entry| entry.trim_start_matches('.'));
    exempt.fold(builder, |builder, it| builder.no_proxy(it).no_proxy(&format!(".{it}"))).build()
}

/// Whether the address is in a range such as `192.168.0.0/16`. `None` if they are not comparable.
fn is_in_range(url: &Uri, range: &str) -> Option<bool> {
    let (start, bits) = range.split_once('/')?;
    let (differing, width) = match (super::bare_host(url).parse().ok()?, start.parse().ok()?) {
        (IpAddr::V4(one), IpAddr::V4(other)) => ((one.to_bits() ^ other.to_bits()).into(), 32),
        (IpAddr::V6(one), IpAddr::V6(other)) => (one.to_bits() ^ other.to_bits(), 128),
        _ => return None,
    };
    let free_bits = u32::checked_sub(width, bits.parse().ok()?)?;
    Some(u128::checked_shr(differing, free_bits).unwrap_or(0) == 0)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn port(url: &str, variables: &[(&str, &str)]) -> Option<u16> {
        let variable =
            |name: &str| variables.iter().find(|it| it.0 == name).map(|it| it.1.to_string());
        choose(&url.parse().unwrap(), variable).unwrap().map(|proxy| proxy.port())
    }

    #[test]
    fn the_schemes_own_variable_comes_first() {
        let all = [("all_proxy", "socks5://p:1"), ("HTTPS_PROXY", "p:2"), ("http_proxy", "p:3")];
        assert_eq!(port("https://hub.test", &all), Some(2));
        assert_eq!(port("http://hub.test", &all), Some(3));
        assert_eq!(port("https://hub.test", &[all[0], all[2], ("https_proxy", "")]), Some(1));
        assert_eq!(port("http://localhost:11434", &all), None);
    }

    #[test]
    fn no_proxy_takes_domains_and_ranges() {
        let set = [("all_proxy", "p:1"), ("NO_PROXY", "corp.test, .lan,192.168.0.0/16,fd00::/8")];
        for host in ["corp.test", "ai.CORP.test", "nas.lan", "192.168.4.9:80", "[fd12::1]"] {
            assert_eq!(port(&format!("http://{host}"), &set), None, "{host}");
        }
        for host in ["notcorp.test", "192.169.0.1", "[fe80::1]"] {
            assert_eq!(port(&format!("http://{host}"), &set), Some(1), "{host}");
        }
        assert_eq!(port("http://hub.test", &[set[0], ("no_proxy", "*")]), None);
    }
}
