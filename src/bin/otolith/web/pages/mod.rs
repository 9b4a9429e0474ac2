//! The pages, a file each. Their markup is in `templates/`, which escapes everything but what
//! `markdown` and other templates have written.

pub mod add;
pub mod agenda;
pub mod agent;
pub mod audit;
pub mod backups;
pub mod calls;
pub mod conversations;
pub mod day;
pub mod file;
pub mod forget;
pub mod health;
pub mod home;
pub mod item;
pub mod lists;
pub mod review;
pub mod search;
pub mod timeline;
