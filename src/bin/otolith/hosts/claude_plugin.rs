//! Claude Code's plugin gives way to what `setup` has wired in, so that nothing runs twice.

use std::io;

use otolith::{Environment, Error, ErrorKind, Result};
use rmcp::{ServerHandler, ServiceExt};

use super::setup::{self, Wiring};

/// Whether the plugin's hook is to do nothing. If so, it drains the event that the host is writing.
pub fn skips_hook(environment: &Environment) -> bool {
    let Wiring { hooks, server } = setup::claude_wiring(environment);
    let skips = gives_way(hooks, server);
    if skips {
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
    }
    skips
}

/// Whether the plugin's MCP server is to offer nothing.
pub fn skips_server(environment: &Environment) -> bool {
    let Wiring { hooks, server } = setup::claude_wiring(environment);
    gives_way(server, hooks)
}

/// The plugin acts as the owner, so it also stays out where the agent was given a lesser profile.
fn gives_way(counterpart: Option<Option<String>>, other: Option<Option<String>>) -> bool {
    counterpart.is_some() || other.flatten().is_some_and(|profile| profile != setup::OWNER)
}

/// Runs a server with no tools, since a server that exits would be reported as failed.
pub fn serve_no_tools() -> Result<()> {
    struct NoTools;
    impl ServerHandler for NoTools {}

    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let runtime = runtime.map_err(|cause| Error::new(ErrorKind::Io, cause.to_string()))?;
    runtime.block_on(async {
        if let Ok(running) = NoTools.serve(rmcp::transport::stdio()).await {
            let _ = running.waiting().await;
        }
    });
    runtime.shutdown_background();
    Ok(())
}
