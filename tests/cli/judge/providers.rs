//! Endpoints that each want their own parameters.

use serde_json::{Value, json};

use super::{NOTHING, completion, home_using, say};
use crate::http_mock::{Mock, Reply};
use crate::support::Home;
use crate::transcripts::user;

fn refusal(reason: &str) -> Reply {
    Reply::Body(400, json!({ "error": { "message": reason } }).to_string().into_bytes())
}

/// A provider that answers unless `objects` has a reply for the request's body.
fn provider(objects: fn(&Value) -> Option<Reply>) -> Mock {
    Mock::start(move |request| {
        objects(&serde_json::from_str(&request.body).unwrap())
            .unwrap_or_else(|| completion(NOTHING))
    })
}

/// The optional fields of each request, over two scans.
fn fields_sent(mock: &Mock, home: &Home) -> Vec<Value> {
    for number in 0..2 {
        assert_eq!(say(home, number)["waiting"], 0);
    }
    let fields = |body: &str| {
        let mut body: Value = serde_json::from_str(body).unwrap();
        body["response_format"] = body["response_format"]["type"].clone();
        body.as_object_mut().unwrap().retain(|name, _| name != "model" && name != "messages");
        body
    };
    mock.requests().iter().map(|request| fields(&request.body)).collect()
}

#[test]
fn only_the_parameter_that_is_refused_changes_and_the_next_scan_remembers_it() {
    type Provider = fn(&Value) -> Option<Reply>;
    let providers: [(Provider, usize, Value); 4] = [
        (
            |body| match (body.get("max_tokens"), body.get("temperature")) {
                (Some(_), _) => {
                    Some(refusal("'max_tokens' is unsupported; use 'max_completion_tokens'"))
                }
                (_, Some(_)) => Some(refusal("'temperature' can't be 0 with this model")),
                _ => None,
            },
            4,
            json!({ "max_completion_tokens": 1500, "response_format": "json_schema" }),
        ),
        (
            |body| {
                let is_schema = body["response_format"]["type"] == "json_schema";
                is_schema.then(|| refusal("No such response_format type here"))
            },
            3,
            json!({ "temperature": 0, "max_tokens": 1500, "response_format": "json_object" }),
        ),
        (
            |body| {
                (body["enable_thinking"] != false).then(|| refusal("enable_thinking must be false"))
            },
            3,
            json!({ "temperature": 0, "max_tokens": 1500, "response_format": "json_schema", "enable_thinking": false }),
        ),
        (
            |body| {
                let thought = json!({ "choices": [{ "finish_reason": "length", "message": { "content": null } }] });
                (body["max_tokens"] == 1500)
                    .then(|| Reply::Body(200, thought.to_string().into_bytes()))
            },
            3,
            json!({ "temperature": 0, "max_tokens": 8000, "response_format": "json_schema" }),
        ),
    ];
    for (objects, requests, last) in providers {
        let mock = provider(objects);
        let sent = fields_sent(&mock, &home_using(&mock, ""));
        assert_eq!((sent.len(), sent.last().unwrap()), (requests, &last));
    }
}

#[test]
fn the_owner_can_add_fields_to_the_body() {
    let mock = provider(|_| None);
    let extra =
        "extra_body = { temperature = 0.6, max_completion_tokens = 900, think = { on = false } }";
    assert_eq!(
        fields_sent(&mock, &home_using(&mock, extra))[0],
        json!({ "temperature": 0.6, "max_completion_tokens": 900, "response_format": "json_schema", "think": { "on": false } })
    );
}

#[test]
fn the_servers_reason_is_shown_without_the_key() {
    let mock = Mock::start(|request| {
        let reason = format!("{} has been revoked", request.authorization.as_ref().unwrap());
        Reply::Body(401, json!({ "error": { "message": reason } }).to_string().into_bytes())
    });
    let warnings = say(&home_using(&mock, ""), 0)["warnings"].to_string();
    assert!(warnings.contains("has been revoked") && !warnings.contains("from-the-environment"));
    assert_eq!(mock.requests().len(), 1);
}

#[test]
fn a_chinese_batch_fits_a_local_servers_context_unless_it_is_said_to_be_larger() {
    let sizes = |settings: &str| {
        let mock = provider(|_| None);
        let home = home_using(&mock, settings);
        let text = "后院的花坛今年改种月季和绣球，".repeat(20);
        home.converse(
            "talk",
            &Vec::from_iter((0..20).map(|n| user(&n.to_string(), &format!("{n}{text}")))),
        );
        assert_eq!(home.json(&["scan"])["waiting"], 0);
        let tokens =
            |body: &str| body.chars().map(|c| if c.is_ascii() { 1 } else { 4 }).sum::<usize>() / 4;
        Vec::from_iter(mock.requests().iter().map(|request| tokens(&request.body)))
    };
    assert!(sizes("").iter().all(|tokens| *tokens < 3300));
    assert_eq!(sizes("context_tokens = 32000").len(), 1);
}
