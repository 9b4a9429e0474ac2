//! A webhook that refuses a notice, or wants it signed.

use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering::SeqCst};

use serde_json::{Value, json};

use crate::http_mock::{Mock, Reply};
use crate::support::Home;

const FEISHU: &str = "/open-apis/bot/v2/hook/t0ken";

/// A home with news for a notice, its webhook, and the code that the webhook answers with.
fn hooked(route: &str, settings: &str, first_code: i64) -> (Home, Mock, Arc<AtomicI64>) {
    let (home, code) = (Home::new(), Arc::new(AtomicI64::new(first_code)));
    let answered = Arc::clone(&code);
    let mock = Mock::start(move |_| {
        Reply::Body(200, json!({ "code": answered.load(SeqCst), "msg": "…" }).to_string().into())
    });
    home.write(
        ".otolith/config.toml",
        format!("[notice]\nwebhook = '{}{route}'\n{settings}", mock.url),
    );
    home.run(&["log", "Decided to line the pond with clay", "--category", "decision"]);
    (home, mock, code)
}

fn bodies(mock: &Mock) -> Vec<Value> {
    mock.requests().iter().map(|request| serde_json::from_str(&request.body).unwrap()).collect()
}

#[test]
fn a_refused_notice_is_sent_at_the_next_tick_and_then_no_more() {
    let (mut home, mock, code) = hooked(FEISHU, "", 11232);
    home.set_now("2026-03-07T00:00:00Z");
    assert!(home.output(&["tick"]).1.contains("code 11232"));
    home.set_now("2026-03-07T00:15:00Z");
    assert!(home.output(&["tick"]).1.contains("code 11232"));
    assert!(home.run(&["status"]).contains("code 11232"));

    code.store(0, SeqCst);
    for time in ["00:30", "00:45"] {
        home.set_now(&format!("2026-03-07T{time}:00Z"));
        assert_eq!(home.output(&["tick", "--quiet"]), (String::new(), String::new()));
    }
    let sent = bodies(&mock);
    assert_eq!(sent, [sent[0].clone(), sent[0].clone(), sent[0].clone()]);
    assert_eq!(sent[0]["msg_type"], "text");
    assert!(!home.run(&["status"]).contains("11232"));
}

#[test]
fn an_agenda_is_sent_again_as_it_is_by_then_and_only_that_day() {
    let (mut home, mock, _) = hooked(FEISHU, "agenda = true\n", 11232);
    let secret = home.add(&["Collect the engraved ring", "--kind", "task", "--due", "2026-03-05"]);
    home.add(&["Return the ladder", "--kind", "task", "--due", "2026-03-05"]);
    home.run(&["tick"]);
    assert!(mock.requests()[0].body.contains("engraved"));
    assert!(!home.read(".otolith/state/notices.json").contains("engraved"));
    home.run(&["forget", &secret, "--yes"]);

    for time in ["2026-03-04T09:15:00Z", "2026-03-05T00:00:00Z"] {
        home.set_now(time);
        home.run(&["tick"]);
    }
    let [_, again] = &mock.requests()[..] else { panic!("{:?}", bodies(&mock)) };
    assert!(again.body.contains("ladder") && !again.body.contains("engraved"));
}

#[test]
fn a_secret_signs_the_notice_and_leaves_the_workspace() {
    let (home, mock, _) = hooked("/relay", "secret = 'gr33n-heron'\n", 0);
    assert_eq!(home.output(&["merge"]).1, "");
    let sent = &bodies(&mock)[0];
    assert_eq!(sent["timestamp"], "1772614800");
    // From Python's `hmac`, as Feishu's manual has it.
    assert_eq!(sent["sign"], "qke+u8vHEh656nzRP8FT4UVUa8nErEY/W6EM+M2cJB0=");
    assert_eq!(home.files_holding("gr33n-heron"), [""; 0]);
}

#[test]
fn a_refusal_inside_a_200_is_a_failure_in_any_format() {
    let (home, ..) = hooked("/relay", "", 19021);
    let warning = home.output(&["merge"]).1;
    assert!(warning.contains("code 19021") && warning.contains("`secret`"), "{warning}");
    let (home, ..) = hooked("/relay", "", 200);
    assert_eq!(home.output(&["merge"]).1, "");
}
