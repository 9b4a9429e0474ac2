//! The MCP server: the commands' own requests and answers, as tools.

mod add;
mod context;
mod edit;
mod forget;
mod get;
pub mod http;
mod search;
mod tool;

use std::sync::Arc;

use otolith::{Error, ErrorKind, Result};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, Implementation, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};

use crate::live::Live;
use tool::{Caller, Entry};

const INSTRUCTIONS: &str = "The user's long-term memory. Search it before answering about past work, people, dates or \
    tastes. Save what will still matter in a month, one fact at a time.";

struct Server(Caller);

fn tools() -> [Entry; 6] {
    [
        Entry::of::<search::Search>(),
        Entry::of::<get::Get>(),
        Entry::of::<add::Add>(),
        Entry::of::<edit::Edit>(),
        Entry::of::<forget::Forget>(),
        Entry::of::<context::Context>(),
    ]
}

/// Returns when the client closes its end.
pub fn serve(live: Live) -> Result<()> {
    let live = Arc::new(live);
    crate::lender::start(&live);
    run(async {
        match Server(Caller::Local(live)).serve(rmcp::transport::stdio()).await {
            Ok(running) => running.waiting().await.map(drop).map_err(std::io::Error::other),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(cause) => Err(std::io::Error::other(cause.to_string())),
        }
    })
}

fn run(server: impl Future<Output = std::io::Result<()>>) -> Result<()> {
    let failed = |cause| Error::new(ErrorKind::Io, format!("the MCP server stopped: {cause}"));
    let runtime =
        tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(failed)?;
    let served = runtime.block_on(server);
    // The thread that reads standard input may never return, but a write under way should get to end.
    runtime.shutdown_timeout(std::time::Duration::from_secs(5));
    served.map_err(failed)
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("otolith", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(
            tools().iter().map(|entry| (entry.describe)()).collect(),
        ))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let entry = tools().into_iter().find(|entry| entry.name == request.name);
        let entry = entry.ok_or_else(|| {
            ErrorData::invalid_params(format!("there is no tool {:?}", request.name), None)
        })?;
        let (caller, client) = (self.0.clone(), context.client_info().map(|client| client.name));
        // A write may wait for the lock, and pings must still be answered.
        let called = tokio::task::spawn_blocking(move || {
            let cancelled = || context.ct.is_cancelled();
            entry.call(request.arguments.unwrap_or_default(), &caller, client, &cancelled)
        });
        called
            .await
            .map(Into::into)
            .map_err(|cause| ErrorData::internal_error(cause.to_string(), None))
    }
}
