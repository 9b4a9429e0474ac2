//! Lends a long-lived process's model to the hooks.

use std::sync::Arc;
use std::thread;
use std::time::Duration;

use crate::live::Live;

/// How often a process with no model looks whether one has been installed.
const LOOK_AGAIN: Duration = Duration::from_secs(60);

/// Returns at once. The model is loaded only when a search or a hook first needs it.
pub fn start(live: &Arc<Live>) {
    let live = Arc::clone(live);
    let lend = move || {
        let current = || live.open().ok();
        loop {
            if let Some((workspace, _)) = current() {
                // Where no socket can be made, hooks go by words.
                let _ = workspace.lend_model(current);
            }
            thread::sleep(LOOK_AGAIN);
        }
    };
    let _ = thread::Builder::new().spawn(lend);
}
