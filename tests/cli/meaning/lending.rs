//! A hook uses the model of a process that stays running.

use std::process::Stdio;

use super::*;
use crate::hooks::{prompt, send};
use crate::mcp_client::Client;

/// The tiny model knows neither word, so it reads the note and the prompt as the same text.
fn home_with_model() -> Home {
    let home = Home::new();
    home.write("memory/shed.md", "- wheelbarrow\n");
    install_tiny(&home);
    home
}

fn is_recalled(home: &Home, session: usize) -> bool {
    send(home, &prompt(&session.to_string(), "brouette")).contains("wheelbarrow")
}

fn is_soon_recalled(home: &Home) -> bool {
    (1..300).any(|session| {
        thread::sleep(Duration::from_millis(100));
        is_recalled(home, session)
    })
}

#[test]
fn a_hook_goes_by_meaning_only_while_a_server_runs() {
    let home = home_with_model();
    assert!(!is_recalled(&home, 0));
    let server = Client::start(&home, &[]);
    assert!(is_soon_recalled(&home));
    drop(server);
    assert!(!is_recalled(&home, 1000));
}

#[test]
fn the_plugins_lender_ends_with_its_input_or_at_once_with_no_model() {
    let start =
        |home: &Home| home.command(&["model", "lend"]).stdin(Stdio::piped()).spawn().unwrap();
    let (bare, home) = (Home::new(), home_with_model());
    let mut idle = start(&bare);
    let _open = idle.stdin.take();
    assert!(idle.wait().unwrap().success());
    let mut lender = start(&home);
    assert!(is_soon_recalled(&home));
    assert!(lender.wait().unwrap().success());
}
