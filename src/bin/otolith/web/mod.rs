//! The local web page. It is rendered here, and needs nothing from the network.

mod answer;
mod browser;
mod card;
mod choice;
mod guard;
mod heat_map;
mod item_form;
mod link_graph;
mod markdown;
mod notice;
mod page;
mod pages;
mod words;

use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;

use axum::extract::DefaultBodyLimit;
use axum::http::header::CONTENT_TYPE;
use axum::routing::get;
use axum::{Router, middleware};
use otolith::{Error, ErrorKind, Result};
use serde_json::json;

use crate::app::App;
use crate::live::Live;
use answer::{action, view, view_that_writes};
use guard::Guard;
use notice::Outcomes;

const DEFAULT_PORT: u16 = 7317;
/// Far more than a memory may have, so that too long a text is refused in its form and not lost.
const FORM_BYTES: usize = 32 << 20;

struct Site {
    live: Live,
    guard: Guard,
    outcomes: Arc<Outcomes>,
}

/// Serves until the process is stopped.
pub fn serve(app: &App, port: Option<u16>, open_browser: bool) -> Result<()> {
    let failed = |cause: std::io::Error| {
        Error::new(ErrorKind::Io, t!("can't serve the page: {cause}", cause))
            .hint(t!("try another --port, or --port 0"))
    };
    let live = Live::start(app)?;
    let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
    let listener =
        port.map_or_else(|| bind(DEFAULT_PORT).or_else(|_| bind(0)), bind).map_err(failed)?;
    listener.set_nonblocking(true).map_err(failed)?;
    let guard = Guard::new(listener.local_addr().map_err(failed)?.port())?;
    let url = guard.url();
    app.answer(&json!({ "url": url }), |_| {
        let advice = t!("The address is the key, so keep it to yourself. Ctrl-C stops the page.");
        format!("{url}\n{advice}")
    })?;
    let _opener = open_browser.then(|| browser::open(&url));

    let routes = routes(Arc::new(Site { live, guard, outcomes: Arc::default() }));
    let runtime =
        tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(failed)?;
    let served = runtime.block_on(async {
        let stopped = async { drop(tokio::signal::ctrl_c().await) };
        axum::serve(tokio::net::TcpListener::from_std(listener)?, routes)
            .with_graceful_shutdown(stopped)
            .await
    });
    served.map_err(failed)
}

fn routes(site: Arc<Site>) -> Router {
    let asset = |kind: &'static str, text: &'static str| {
        get(move || async move { ([(CONTENT_TYPE, kind)], text) })
    };
    Router::new()
        .route("/", view(pages::home::show))
        .route("/search", view(pages::search::show))
        .route("/review", view(pages::review::show).merge(action(pages::review::rule)))
        .route("/agenda", view(pages::agenda::show))
        .route("/agent", view(pages::agent::show))
        .route("/add", view(pages::add::show).merge(action(pages::add::save)))
        .route("/item", view(pages::item::show).merge(action(pages::item::change)))
        .route("/move", action(pages::item::move_to_project))
        .route("/undo", action(pages::item::undo))
        .route("/forget", view_that_writes(pages::forget::ask).merge(action(pages::forget::erase)))
        .route("/forgotten", view(pages::forget::show_result))
        .route("/timeline", view(pages::timeline::show))
        .route("/day", view(pages::day::show))
        .route("/conversations", view(pages::conversations::list))
        .route("/conversation", view(pages::conversations::show))
        .route("/tags", view(pages::lists::tags))
        .route("/topics", view(pages::lists::topics).merge(action(pages::file::arrange_topic)))
        .route("/projects", view(pages::lists::projects))
        .route("/reports", view(pages::lists::reports).merge(action(pages::lists::write_report)))
        .route("/file", view(pages::file::show))
        .route("/health", view(pages::health::show))
        .route("/calls", view(pages::calls::show))
        .route("/audit", view(pages::audit::show))
        .route("/backups", view(pages::backups::show).merge(action(pages::backups::act)))
        .route("/style.css", asset("text/css; charset=utf-8", include_str!("assets/style.css")))
        .route("/page.js", asset("text/javascript; charset=utf-8", include_str!("assets/page.js")))
        .route("/icon.svg", asset("image/svg+xml", include_str!("assets/icon.svg")))
        .layer(DefaultBodyLimit::max(FORM_BYTES))
        .layer(middleware::from_fn_with_state(Arc::clone(&site), guard::check))
        .with_state(site)
}
