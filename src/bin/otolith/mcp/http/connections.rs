//! Taking connections, with a bound on how many there are and how long one may stay silent.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use axum::body::Body;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::io::{self, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio::time::{sleep, timeout};

use super::gate::Gate;

/// Well under the 256 open files that macOS allows, so that a write can still open its files.
const MOST_CONNECTIONS: usize = 128;
const HEAD_BYTES: usize = 32 << 10;
/// The time allowed for a request's head. It also ends a connection that is idle between requests.
const HEAD_TIME: Duration = Duration::from_secs(30);
const LINGER: Duration = Duration::from_secs(2);
const AFTER_FAILURE: Duration = Duration::from_millis(100);

/// Returns at Ctrl-C.
pub async fn accept(listener: std::net::TcpListener, gate: Arc<Gate>) -> io::Result<()> {
    let listener = TcpListener::from_std(listener)?;
    let places = Arc::new(Semaphore::new(MOST_CONNECTIONS));
    tokio::spawn(async move {
        while let Ok(place) = Arc::clone(&places).acquire_owned().await {
            let Ok((stream, _)) = listener.accept().await else {
                sleep(AFTER_FAILURE).await;
                continue;
            };
            let gate = Arc::clone(&gate);
            tokio::spawn(async move {
                converse(stream, gate).await;
                drop(place);
            });
        }
    });
    tokio::signal::ctrl_c().await
}

async fn converse(mut stream: TcpStream, gate: Arc<Gate>) {
    let service = service_fn(move |request: hyper::Request<hyper::body::Incoming>| {
        let gate = Arc::clone(&gate);
        async move { Ok::<_, Infallible>(gate.answer(request.map(Body::new)).await) }
    });
    let _ = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(HEAD_TIME)
        .max_buf_size(HEAD_BYTES)
        .serve_connection(TokioIo::new(&mut stream), service)
        .await;
    // Closing with a body unread would reset the connection, and the client would lose the refusal.
    let _ = stream.shutdown().await;
    let _ = timeout(LINGER, io::copy(&mut stream, &mut io::sink())).await;
}
