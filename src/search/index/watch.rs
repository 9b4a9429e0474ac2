//! Lets a long-lived process know that nothing changed, without looking at every file.
//!
//! Only Linux can promise that: the kernel queues an inotify event before the write that caused it
//! returns, so an empty queue proves that there was no edit. Elsewhere every search sweeps.

#[cfg(not(target_os = "linux"))]
pub(super) use elsewhere::Watcher;
#[cfg(target_os = "linux")]
pub(super) use linux::Watcher;

#[cfg(target_os = "linux")]
mod linux {
    use std::mem::MaybeUninit;
    use std::os::fd::OwnedFd;
    use std::path::{Path, PathBuf};

    use rustix::fs::inotify::{self, CreateFlags, WatchFlags};
    use rustix::io::Errno;

    use crate::search::index::stamp::Stamp;

    const CHANGES: WatchFlags = WatchFlags::ALL_EVENTS
        .difference(WatchFlags::ACCESS.union(WatchFlags::OPEN).union(WatchFlags::CLOSE_NOWRITE));

    /// The `statfs` numbers of file systems that only this kernel writes to: ext4, XFS, Btrfs, ZFS,
    /// F2FS, bcachefs, tmpfs and overlayfs. A network or shared folder changes with no event.
    const LOCAL: [u32; 8] = [
        0xef53,
        0x5846_5342,
        0x9123_683e,
        0x2fc1_2fc1,
        0xf2f5_2010,
        0xca45_1a4e,
        0x0102_1994,
        0x794c_7630,
    ];

    pub struct Watcher {
        queue: OwnedFd,
        /// Whether everything that the last sweep saw is covered.
        complete: bool,
        polled: Vec<(PathBuf, Option<Stamp>)>,
    }

    impl Watcher {
        pub fn new() -> Option<Self> {
            let queue = inotify::init(CreateFlags::NONBLOCK | CreateFlags::CLOEXEC).ok()?;
            Some(Self { queue, complete: false, polled: Vec::new() })
        }

        /// Call before a sweep, which then names all that must be covered.
        pub fn restart(&mut self) {
            self.complete = self.drain().is_ok();
            self.polled.clear();
        }

        /// Call before the folder is listed, so that no change falls between the two.
        pub fn watch_folder(&mut self, folder: &Path) {
            let local = rustix::fs::statfs(folder)
                .is_ok_and(|found| LOCAL.contains(&(found.f_type as u32)));
            self.complete &= local && inotify::add_watch(&self.queue, folder, CHANGES).is_ok();
        }

        /// Watches by its stamp a path that can change with no event. Call before the path is read.
        pub fn poll(&mut self, path: PathBuf) {
            let stamp = Stamp::at(&path);
            self.polled.push((path, stamp));
        }

        /// Whether nothing has changed since the last sweep began. An overflow is an event too.
        pub fn is_quiet(&mut self) -> bool {
            self.complete = self.complete
                && self.drain() == Ok(0)
                && self.polled.iter().all(|(path, stamp)| Stamp::at(path) == *stamp);
            self.complete
        }

        fn drain(&self) -> Result<usize, Errno> {
            let mut buffer = [MaybeUninit::uninit(); 4096];
            let mut events = inotify::Reader::new(&self.queue, &mut buffer);
            let mut count = 0;
            loop {
                match events.next() {
                    Ok(_) => count += 1,
                    Err(Errno::AGAIN) => return Ok(count),
                    Err(error) => return Err(error),
                }
            }
        }
    }
}

#[cfg(not(target_os = "linux"))]
mod elsewhere {
    use std::path::{Path, PathBuf};

    pub struct Watcher;

    impl Watcher {
        pub fn new() -> Option<Self> {
            Some(Self)
        }

        pub fn restart(&mut self) {}

        pub fn watch_folder(&mut self, _: &Path) {}

        pub fn poll(&mut self, _: PathBuf) {}

        pub fn is_quiet(&mut self) -> bool {
            false
        }
    }
}
