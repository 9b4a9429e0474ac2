//! The commands, a file each. A command's help is the comment on its `Args`.

pub mod item_flags;

use crate::app::App;

/// Declares each command's variant, its dispatch and its group in the help, from one list.
macro_rules! commands {
    ($($heading:expr => [$($variant:ident($module:ident)),+],)+) => {
        #[derive(clap::Subcommand)]
        pub enum Command {
            $($($variant($module::Args),)+)+
        }

        impl Command {
            pub fn run(self, app: &App) -> otolith::Result<()> {
                match self {
                    $($(Self::$variant(args) => $module::run(args, app),)+)+
                }
            }
        }

        /// Each heading of the help, with the names of its commands.
        pub fn groups() -> Vec<(&'static str, Vec<String>)> {
            vec![$(($heading, vec![$(stringify!($variant).to_lowercase()),+])),+]
        }
    };
}

mod add;
mod agenda;
mod audit;
mod backup;
mod clean;
mod cleanup;
mod completions;
mod context;
mod demo;
mod distill;
mod doctor;
mod drop;
mod edit;
mod entity;
mod episode;
mod event;
mod export;
pub mod forget;
pub mod get;
mod history;
mod hook;
mod import;
mod index;
mod init;
mod judge;
mod list;
mod log;
mod mcp;
mod merge;
mod model;
mod move_memory;
mod persona;
mod pref;
mod read;
mod report;
mod scan;
mod search;
mod setup;
mod stats;
mod status;
mod summary;
mod tags;
mod tick;
mod topic;
mod ui;
mod undo;
mod working;

commands! {
    t!("Every day:") => [Search(search), Add(add), Agenda(agenda), Get(get), List(list), Ui(ui), Status(status)],
    t!("Getting started:") => [Demo(demo), Setup(setup), Import(import), Init(init), Model(model), Completions(completions)],
    t!("Putting it right:") => [Edit(edit), Drop(drop), Undo(undo), History(history), Move(move_memory), Forget(forget)],
    t!("Notes:") => [Log(log), Topic(topic), Working(working)],
    t!("Keeping it safe:") => [Backup(backup), Doctor(doctor), Export(export), Audit(audit)],
    t!("Upkeep, which runs by itself after setup:") => [
        Tick(tick), Scan(scan), Distill(distill), Merge(merge), Report(report), Tags(tags), Clean(clean), Index(index)
    ],
    t!("For agents and hosts:") => [Context(context), Mcp(mcp), Hook(hook), Judge(judge)],
    t!("As in open-memory-system:") => [
        Pref(pref), Entity(entity), Event(event), Episode(episode), Persona(persona), Read(read), Stats(stats), Summary(summary), Cleanup(cleanup)
    ],
}
