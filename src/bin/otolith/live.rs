//! A workspace for a server that outlives changes to its config.

use std::sync::{Arc, Mutex, PoisonError};

use jiff::ZonedDateTime;
use otolith::internal::CONFIG_FILE;
use otolith::{Result, Workspace};

use crate::app::App;
use crate::clock::Clock;
use crate::heap::Frugal;

pub struct Live {
    app: App,
    heap: Arc<Frugal>,
    opened: Mutex<Option<Opened>>,
}

struct Opened {
    /// The workspace's config, and this machine's.
    config_bytes: [Option<Vec<u8>>; 2],
    workspace: Arc<Workspace>,
    clock: Clock,
}

impl Live {
    /// Fails now, rather than at the first request, if the workspace can't be opened.
    pub fn start(app: &App) -> Result<Self> {
        let live =
            Self { app: app.clone(), heap: Arc::new(Frugal::start()), opened: Mutex::new(None) };
        live.open()?;
        Ok(live)
    }

    /// The workspace and the time. A changed config reopens it, so a narrowed profile holds at
    /// once.
    pub fn open(&self) -> Result<(Arc<Workspace>, ZonedDateTime)> {
        let mut slot = self.opened.lock().unwrap_or_else(PoisonError::into_inner);
        let (folder, machine_file) = match &*slot {
            Some(opened) => {
                opened.workspace.await_restore()?;
                let config = opened.workspace.config();
                (config.folder().to_path_buf(), config.machine_file())
            }
            None => (self.app.folder()?, None),
        };
        let config_bytes = [Some(folder.join(CONFIG_FILE)), machine_file]
            .map(|file| std::fs::read(file?).ok().filter(|bytes| !bytes.is_empty()));
        let opened = match slot.take().filter(|opened| opened.config_bytes == config_bytes) {
            Some(opened) => opened,
            None => {
                let (workspace, clock) = self.app.open_with_clock()?;
                let workspace = workspace.with_progress(self.heap.clone());
                workspace.watch();
                Opened { config_bytes, workspace: Arc::new(workspace), clock }
            }
        };
        let opened = slot.insert(opened);
        Ok((Arc::clone(&opened.workspace), opened.clock.now()))
    }
}
