//! Where the server listens.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};

/// Parses an address. With no interface it means loopback, though to many servers `:PORT` is all.
pub fn parse(given: &str) -> Result<SocketAddr, String> {
    let given = given.trim().to_ascii_lowercase();
    let given =
        given.trim_start_matches("http://").trim_end_matches('/').trim_end_matches(super::ROUTE);
    let port = given.strip_prefix("localhost:").or(given.strip_prefix(':')).unwrap_or(given);
    port.parse()
        .map(|port| SocketAddr::from((Ipv4Addr::LOCALHOST, port)))
        .or_else(|_| given.parse())
        .map_err(|_| t!("give a port, such as 7318, or an IP address and a port").into())
}

/// An address at which a client on this machine finds the server.
pub fn url(mut address: SocketAddr) -> String {
    match address.ip() {
        IpAddr::V4(Ipv4Addr::UNSPECIFIED) => address.set_ip(Ipv4Addr::LOCALHOST.into()),
        IpAddr::V6(Ipv6Addr::UNSPECIFIED) => address.set_ip(Ipv6Addr::LOCALHOST.into()),
        _ => {}
    }
    format!("http://{address}{}", super::ROUTE)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_address_that_says_so_goes_beyond_loopback() {
        for given in ["7318", ":7318", "LocalHost:7318", "http://127.0.0.1:7318/mcp"] {
            assert_eq!(parse(given).unwrap().to_string(), "127.0.0.1:7318");
        }
        let everywhere = parse("0.0.0.0:7318").unwrap();
        assert!(everywhere.ip().is_unspecified());
        assert_eq!(url(everywhere), "http://127.0.0.1:7318/mcp");
        assert_eq!(url(parse("[::1]:80").unwrap()), "http://[::1]:80/mcp");
        for given in ["", "0.0.0.0", "nas:7318", "70000", "https://127.0.0.1:7318"] {
            assert!(parse(given).is_err(), "{given}");
        }
    }
}
