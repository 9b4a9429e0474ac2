//! The MCP server: the commands' own requests and answers, as tools.

mod add;
mod context;
mod edit;
mod forget;
mod get;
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
use tool::Entry;

const INSTRUCTIONS: &str = "The user's long-term memory. Search it before answering about past work, people, dates or \
    tastes. Save what will still matter in a month, one fact at a time.";

struct Server {
    live: Arc<Live>,
    tools: Vec<Entry>,
}

/// Returns when the client closes its end.
pub fn serve(live: Live) -> Result<()> {
    let tools = vec![
        Entry::of::<search::Search>(),
        Entry::of::<get::Get>(),
        Entry::of::<add::Add>(),
        Entry::of::<edit::Edit>(),
        Entry::of::<forget::Forget>(),
        Entry::of::<context::Context>(),
    ];
    let failed = |cause: &dyn std::fmt::Display| {
        Error::new(ErrorKind::Io, format!("the MCP server stopped: {cause}"))
    };
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
        .map_err(|cause| failed(&cause))?;
    let server = Server { live: Arc::new(live), tools };
    let served = runtime.block_on(async {
        match server.serve(rmcp::transport::stdio()).await {
            Ok(running) => running.waiting().await.map(drop).map_err(|cause| failed(&cause)),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(cause) => Err(failed(&cause)),
        }
    });
    // The thread that reads standard input may never return, but a write under way should get to end.
    runtime.shutdown_timeout(std::time::Duration::from_secs(5));
    served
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
            self.tools.iter().map(|entry| (entry.describe)()).collect(),
        ))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let entry = self.tools.iter().find(|entry| entry.name == request.name).copied();
        let entry = entry.ok_or_else(|| {
            ErrorData::invalid_params(format!("there is no tool {:?}", request.name), None)
        })?;
        let (live, client) =
            (Arc::clone(&self.live), context.client_info().map(|client| client.name));
        // A write may wait for the lock, and pings must still be answered.
        let called = tokio::task::spawn_blocking(move || {
            entry.call(&live, request.arguments.unwrap_or_default(), client, &|| {
                context.ct.is_cancelled()
            })
        });
        called
            .await
            .map(Into::into)
            .map_err(|cause| ErrorData::internal_error(cause.to_string(), None))
    }
}
