//! Looking up hosts and users from a program that has glibc inside it.

/// Keeps lookups to the files and DNS, which are built in. For any other service that the system
/// lists, such as `mdns` or `resolve`, glibc would load a module made for another version of itself.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
pub fn use_built_in_services() {
    use std::ffi::{c_char, c_int};

    unsafe extern "C" {
        fn __nss_configure_lookup(database: *const c_char, services: *const c_char) -> c_int;
    }
    if cfg!(target_feature = "crt-static") {
        for (database, services) in [(c"hosts", c"files dns"), (c"passwd", c"files")] {
            // SAFETY: both strings are static and end in a zero, and no other thread has started.
            unsafe { __nss_configure_lookup(database.as_ptr(), services.as_ptr()) };
        }
    }
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub fn use_built_in_services() {}
