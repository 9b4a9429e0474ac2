//! Keeps a server small. By default, glibc never gives back the memory that a first index needed.

use otolith::Progress;

/// Hands large blocks straight back to the system for as long as a long job runs.
pub struct Frugal;

impl Frugal {
    /// Call before any other thread starts: each would get a heap of its own.
    pub fn start() -> Self {
        glibc::share_one_heap();
        Self
    }
}

impl Progress for Frugal {
    fn begin(&self, _: &str, _: u64) {
        glibc::map_blocks_from(1 << 20);
    }

    /// Raises the threshold again, or every search would fault its arrays' pages in anew.
    fn end(&self) {
        glibc::map_blocks_from(32 << 20);
    }
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod glibc {
    pub fn share_one_heap() {
        // SAFETY: it takes two numbers, and no other thread has started.
        unsafe { libc::mallopt(libc::M_ARENA_MAX, 1) };
    }

    /// Maps blocks of at least `bytes` separately, and gives free memory back to the system.
    pub fn map_blocks_from(bytes: i32) {
        // SAFETY: these take only numbers, touch only free memory, and lock the heap while they do.
        unsafe {
            libc::mallopt(libc::M_MMAP_THRESHOLD, bytes);
            libc::mallopt(libc::M_TRIM_THRESHOLD, 2 * bytes);
            libc::malloc_trim(0);
        }
    }
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
mod glibc {
    pub fn share_one_heap() {}

    pub fn map_blocks_from(_: i32) {}
}
