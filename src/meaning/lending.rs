//! A process that stays running lends its model to hooks, which end too soon to load one.
//!
//! A hook sends a query over a Unix socket in the user's own data folder, and gets its vector. No
//! memory passes, so one lender serves every workspace. On Windows, hooks go by words alone.

#[cfg(unix)]
pub(crate) use unix::{borrow, lend};

#[cfg(not(unix))]
pub(crate) fn borrow(_: &std::path::Path, _: u64, _: &str) -> Option<Vec<f32>> {
    None
}

#[cfg(not(unix))]
pub(crate) fn lend(
    _: &std::path::Path,
    _: impl Fn(u64, &str) -> Option<Vec<f32>>,
) -> crate::Result<()> {
    Ok(())
}

#[cfg(unix)]
mod unix {
    use std::fs::{self, Permissions};
    use std::io::{self, Read, Write};
    use std::net::Shutdown;
    use std::os::unix::fs::PermissionsExt;
    use std::os::unix::net::{UnixListener, UnixStream};
    use std::path::Path;
    use std::time::Duration;

    use serde::Serialize;
    use serde::de::DeserializeOwned;

    use crate::Result;
    use crate::error::IoContext;
    use crate::store::files;

    const SOCKET: &str = "model.sock";
    const LOCK: &str = "model.lock";
    /// Long enough for the lender to load the model, yet leaving the hook time to go without it.
    const PATIENCE: Duration = Duration::from_millis(1500);
    const MOST_BYTES: u64 = 256 << 10;

    /// The query's vector by the model `source`, if a process lends that model and answers in time.
    pub(crate) fn borrow(folder: &Path, source: u64, query: &str) -> Option<Vec<f32>> {
        let stream = UnixStream::connect(folder.join(SOCKET)).ok()?;
        send(&stream, &(source, query)).ok()?;
        receive(&stream).ok()?
    }

    /// Waits until no other process lends, and then answers queries until this process ends.
    pub(crate) fn lend(folder: &Path, embed: impl Fn(u64, &str) -> Option<Vec<f32>>) -> Result<()> {
        let _turn = files::lock(&folder.join(LOCK))?;
        let path = folder.join(SOCKET);
        files::unless_missing(fs::remove_file(&path)).cannot("remove", &path)?;
        let listener = UnixListener::bind(&path).cannot("create", &path)?;
        fs::set_permissions(&path, Permissions::from_mode(0o600)).cannot("protect", &path)?;
        loop {
            let (stream, _) = listener.accept().cannot("read", &path)?;
            // An error is harmless: a hook that has given up searches by words.
            let _ = receive::<(u64, String)>(&stream)
                .and_then(|(source, query)| send(&stream, &embed(source, &query)));
        }
    }

    fn send(mut stream: &UnixStream, message: &impl Serialize) -> io::Result<()> {
        stream.set_write_timeout(Some(PATIENCE))?;
        stream.write_all(&serde_json::to_vec(message)?)?;
        stream.shutdown(Shutdown::Write)
    }

    fn receive<T: DeserializeOwned>(stream: &UnixStream) -> io::Result<T> {
        stream.set_read_timeout(Some(PATIENCE))?;
        let mut bytes = Vec::new();
        stream.take(MOST_BYTES).read_to_end(&mut bytes)?;
        Ok(serde_json::from_slice(&bytes)?)
    }
}
