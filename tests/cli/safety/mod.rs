//! Who sees what, forgetting, and the doctor.

mod doctor;
mod forget;
mod profiles;
mod secrets;
