//! What a request must pass before it reaches a tool.

use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::body::{Body, Bytes, HttpBody};
use axum::extract::Request;
use axum::http::header::{AUTHORIZATION, CACHE_CONTROL, CONNECTION, RETRY_AFTER, WWW_AUTHENTICATE};
use axum::http::{HeaderMap, HeaderValue, StatusCode};
use axum::response::{IntoResponse, Response};
use otolith::internal::{Token, Tokens};
use otolith::{Error, ErrorKind};
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};

use super::rate::Rate;
use super::sites::Sites;
use crate::live::Live;
use crate::mcp::{Caller, Server};
use crate::terminal;

/// Room for the longest memory, with every character escaped.
const BODY_BYTES: usize = 1 << 20;
const BODY_TIME: Duration = Duration::from_secs(30);

pub struct Gate {
    pub live: Arc<Live>,
    pub tokens: Tokens,
    pub sites: Sites,
    pub rate: Rate,
}

enum Refusal {
    NoToken,
    WrongToken,
    TooOften(Duration),
    Other(StatusCode, String),
}

impl Gate {
    pub async fn answer(self: Arc<Self>, request: Request) -> Response {
        let mut response = self.pass(request).await.unwrap_or_else(Refusal::into_response);
        response.headers_mut().insert(CACHE_CONTROL, HeaderValue::from_static("no-store"));
        response
    }

    async fn pass(self: Arc<Self>, request: Request) -> Result<Response, Refusal> {
        let (head, body) = request.into_parts();
        if let Some(reason) = self.sites.refusal(&head.headers) {
            return Err(Refusal::Other(StatusCode::FORBIDDEN, reason.into()));
        }
        let token = self.identify(&head.headers)?;
        self.rate.admit(&token.name, Instant::now()).map_err(Refusal::TooOften)?;
        if head.uri.path().trim_end_matches('/') != super::ROUTE {
            return Err(Refusal::Other(
                StatusCode::NOT_FOUND,
                format!("MCP is at {}.", super::ROUTE),
            ));
        }
        let body = read(body).await?;
        // The token may have been revoked while the body was on its way.
        let token = self.identify(&head.headers)?;
        let caller = tokio::task::spawn_blocking(move || self.caller(token));
        let caller =
            caller.await.map_err(|cause| Error::new(ErrorKind::Io, cause.to_string()))??;

        let config = StreamableHttpServerConfig::default()
            .with_legacy_session_mode(false)
            .with_json_response(true)
            .disable_allowed_hosts();
        let server = move || Ok(Server(caller.clone()));
        let service =
            StreamableHttpService::new(server, Arc::new(NeverSessionManager::default()), config);
        Ok(service.handle(Request::from_parts(head, Body::from(body))).await.into_response())
    }

    fn identify(&self, headers: &HeaderMap) -> Result<Token, Refusal> {
        let given =
            headers.get(AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
        let (_, secret) = given
            .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"))
            .ok_or(Refusal::NoToken)?;
        self.tokens.identify(secret.trim())?.ok_or(Refusal::WrongToken)
    }

    fn caller(&self, token: Token) -> Result<Caller, Refusal> {
        let (workspace, now) = self.live.open()?;
        let workspace = workspace
            .for_token(&token)
            .map_err(|error| Refusal::Other(StatusCode::FORBIDDEN, format!("Refused: {error}.")))?;
        Ok(Caller::Remote { workspace: Arc::new(workspace), now, token: token.name })
    }
}

async fn read(body: Body) -> Result<Bytes, Refusal> {
    let too_large = || {
        let reason = format!("A request may have {BODY_BYTES} bytes at most.");
        Refusal::Other(StatusCode::PAYLOAD_TOO_LARGE, reason)
    };
    if body.size_hint().lower() > BODY_BYTES as u64 {
        return Err(too_large());
    }
    let bytes = tokio::time::timeout(BODY_TIME, axum::body::to_bytes(body, BODY_BYTES)).await;
    let too_slow =
        |_| Refusal::Other(StatusCode::REQUEST_TIMEOUT, "The request came too slowly.".into());
    bytes.map_err(too_slow)?.map_err(|_| too_large())
}

/// The cause names the owner's files, so it goes to the server's own output alone.
impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        terminal::error(&error);
        Self::Other(
            StatusCode::SERVICE_UNAVAILABLE,
            "The memory can't be opened. The server's output says why.".into(),
        )
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let unauthorized = |challenge: &'static str, reason: &'static str| {
            (StatusCode::UNAUTHORIZED, [(WWW_AUTHENTICATE, challenge)], reason).into_response()
        };
        let response = match self {
            Self::NoToken => unauthorized(
                r#"Bearer realm="otolith""#,
                "Send a token, as `Authorization: Bearer TOKEN`.",
            ),
            Self::WrongToken => unauthorized(
                r#"Bearer realm="otolith", error="invalid_token""#,
                "This token is not known, or was revoked.",
            ),
            Self::TooOften(wait) => {
                let seconds = [(RETRY_AFTER, (wait.as_secs() + 1).to_string())];
                (StatusCode::TOO_MANY_REQUESTS, seconds, "This token has made too many requests.")
                    .into_response()
            }
            Self::Other(status, reason) => (status, reason).into_response(),
        };
        // Whoever is refused must not keep one of the connections.
        ([(CONNECTION, "close")], response).into_response()
    }
}
