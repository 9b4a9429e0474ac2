//! Who sees what, forgetting, and the doctor.

mod doctor;
mod forget;
#[cfg(unix)]
mod git;
mod machine_config;
mod profiles;
mod secrets;
