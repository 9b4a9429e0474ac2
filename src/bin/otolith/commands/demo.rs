use std::path::Path;

use jiff::{SignedDuration, Timestamp};
use otolith::internal::{IoContext, Language};
use otolith::{Config, ContextRequest, Environment, Result, ScanRequest, SearchRequest, Workspace};
use serde_json::json;

use crate::app::App;
use crate::clock::Clock;

fn conversation() -> [(&'static str, &'static str); 8] {
    [
        (
            "user",
            t!(
                "Morning! My brother Tomas is allergic to sesame, so keep it out of anything I cook for him."
            ),
        ),
        ("assistant", t!("Understood.")),
        ("user", t!("Can you look at why last night's photo backup failed?")),
        (
            "assistant",
            t!(
                "The photo backup failed because the NAS disk was full. I raised its quota from 500 GB to 800 GB."
            ),
        ),
        ("user", t!("From now on, always give me temperatures in Celsius.")),
        ("assistant", t!("Will do.")),
        ("user", "我的车每年十月在城东的修理厂保养。"),
        ("assistant", "好的。"),
    ]
}
fn questions() -> [&'static str; 3] {
    [t!("What is Tomas allergic to?"), t!("why did the backup fail"), "车在哪里保养"]
}

/// Capture a made-up conversation in a temporary workspace, and ask about it
#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: Args, app: &App) -> Result<()> {
    // Loading the config sets the language to that of the owner's workspace, if there is one.
    let _ = app.config();
    let home = tempfile::tempdir().cannot("create a folder in", &std::env::temp_dir())?;
    let locale = Language::spoken().pick("en", "zh");
    // Nothing of the user's own environment, so none of their files can be found.
    let environment: Environment =
        [("HOME", home.path()), ("LANG", Path::new(locale))].into_iter().collect();
    let config = Config::load(home.path().join(".openclaw/workspace"), environment)?;
    let now = Clock::new(&config)?.now();
    write_transcript(&home.path().join(".openclaw/agents/main/sessions"), now.timestamp())?;

    let workspace = Workspace::open(config)?;
    let scanned = workspace.scan(&ScanRequest::default(), &now)?;
    let ask = |question: &str| {
        let mut request = SearchRequest::new(question);
        request.limit = Some(1);
        workspace.search(&request, &now)
    };
    let answers = questions().into_iter().map(ask).collect::<Result<Vec<_>>>()?;
    let context = workspace.context(&ContextRequest::default(), &now)?;

    let searches: Vec<_> = questions()
        .iter()
        .zip(&answers)
        .map(|(query, found)| json!({ "query": query, "results": found.results }))
        .collect();
    app.answer(&json!({ "scan": scanned, "searches": searches, "context": context }), |_| {
        let said: String = conversation().iter().map(|(role, text)| format!("  {role:<11}{text}\n")).collect();
        let mut text = t!("An OpenClaw agent's transcript, in a temporary home:\n\n{said}\n$ otolith scan\n", said);
        text += &super::scan::describe(&scanned);
        text.extend(questions().iter().zip(&answers).map(|(question, found)| format!("\n$ otolith search {question:?}\n{found}")));
        text + &t!("\n$ otolith context\n{text}\n\nThat workspace is gone now. `otolith setup` does this for your own agent.", text = context.text)
    })
}

fn write_transcript(folder: &Path, now: Timestamp) -> Result<()> {
    let began = now - SignedDuration::from_secs(conversation().len() as i64);
    let header = json!({ "type": "session", "version": 3, "id": "demo", "timestamp": began });
    let events = conversation().into_iter().zip(0..).map(|((role, text), number)| {
        let time = began + SignedDuration::from_secs(number);
        json!({ "type": "message", "id": format!("m{number}"), "timestamp": time, "message": { "role": role, "content": text } })
    });
    let lines: String =
        [header].into_iter().chain(events).map(|event| format!("{event}\n")).collect();
    std::fs::create_dir_all(folder)
        .and_then(|()| std::fs::write(folder.join("demo.jsonl"), lines))
        .cannot("write in", folder)
}
