//! MCP over streamable HTTP, for agents in containers and on other machines.
//!
//! It keeps no sessions. Each request stands on its own token, so there is nothing to take over,
//! and nothing that outlasts a revocation.

mod address;
mod connections;
mod gate;
mod rate;
mod sites;

use std::net::{SocketAddr, TcpListener};
use std::num::NonZeroU32;
use std::sync::Arc;

use otolith::internal::NewToken;
use otolith::{Error, ErrorKind, Result};
use serde::Serialize;

use crate::app::App;
use crate::live::Live;
use crate::terminal;
use gate::Gate;

const ROUTE: &str = "/mcp";

#[derive(clap::Args)]
pub struct Options {
    /// Serve over HTTP instead: a port on this machine alone, or IP:PORT. Port 0 takes a free one
    #[arg(long, value_name = "ADDRESS", value_parser = address::parse)]
    pub http: Option<SocketAddr>,
    /// A name that a proxy passes on as Host, if it adds no X-Forwarded-For
    #[arg(long, value_name = "NAME", requires = "http", value_parser = sites::parse_host)]
    allow_host: Vec<String>,
    /// An Origin that a client may send, such as https://chat.example.com
    #[arg(long, value_name = "ORIGIN", requires = "http", value_parser = sites::parse_origin)]
    allow_origin: Vec<String>,
    /// How many requests one token may make in a minute
    #[arg(long, value_name = "N", requires = "http", default_value = "300")]
    rate: NonZeroU32,
}

/// The first line of output.
#[derive(Serialize)]
struct Started {
    url: String,
    #[serde(flatten)]
    made: Option<NewToken>,
}

/// Serves until the process is stopped.
pub fn serve(app: &App, address: SocketAddr, options: Options) -> Result<()> {
    let failed = |cause: std::io::Error| {
        Error::new(ErrorKind::Io, t!("can't listen on {address}: {cause}", address, cause))
            .hint(t!("try another port, or port 0"))
    };
    // The folder that the server was started in says nothing of where its clients work.
    let live = Arc::new(Live::start(&app.serving(None))?);
    let listener = TcpListener::bind(address).map_err(failed)?;
    listener.set_nonblocking(true).map_err(failed)?;
    let address = listener.local_addr().map_err(failed)?;

    let (tokens, made) =
        live.open().and_then(|(it, now)| Ok((it.tokens(), it.first_token(&now)?)))?;
    app.answer(&Started { url: address::url(address), made }, describe)?;
    if !address.ip().is_loopback() {
        terminal::warn(&[t!(
            "other machines can reach {address}, and HTTP is not encrypted; beyond a network that \
             you trust, use a tunnel or a TLS proxy",
            address
        )]);
    }

    crate::lender::start(&live);
    let gate = Gate {
        live,
        tokens,
        rate: rate::Rate::per_minute(options.rate.get()),
        sites: sites::Sites {
            is_loopback: address.ip().is_loopback(),
            hosts: options.allow_host,
            origins: options.allow_origin,
        },
    };
    super::run(connections::accept(listener, Arc::new(gate)))
}

fn describe(Started { url, made }: &Started) -> String {
    let token = match made {
        Some(made) => describe_token(made),
        None => t!("Clients need a token. `otolith mcp token add NAME` makes one.").into(),
    };
    t!("{url}\n{token}\nCtrl-C stops the server.", url, token)
}

pub fn describe_token(NewToken { secret, about }: &NewToken) -> String {
    t!(
        "Made the token {name:?}, with the profile {profile}. It is shown only this once. Clients send:\n\
         Authorization: Bearer {secret}",
        secret,
        name = about.name,
        profile = about.profile
    )
}
