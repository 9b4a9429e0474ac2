//! The commands, a file each. A command's help is the comment on its `Args`.

pub mod item_flags;

use crate::app::App;

/// Declares each command's variant and its dispatch from one list.
macro_rules! commands {
    ($($variant:ident($module:ident),)+) => {
        #[derive(clap::Subcommand)]
        pub enum Command {
            $($variant($module::Args),)+
        }

        impl Command {
            pub fn run(self, app: &App) -> otolith::Result<()> {
                match self {
                    $(Self::$variant(args) => $module::run(args, app),)+
                }
            }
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

// In the order that the help lists them.
commands! {
    Demo(demo),
    Init(init),
    Add(add),
    Log(log),
    Topic(topic),
    Working(working),
    Edit(edit),
    Move(move_memory),
    Drop(drop),
    Undo(undo),
    History(history),
    Forget(forget),
    Search(search),
    Get(get),
    List(list),
    Agenda(agenda),
    Context(context),
    Scan(scan),
    Judge(judge),
    Tick(tick),
    Distill(distill),
    Merge(merge),
    Report(report),
    Tags(tags),
    Summary(summary),
    Clean(clean),
    Backup(backup),
    Status(status),
    Doctor(doctor),
    Audit(audit),
    Index(index),
    Import(import),
    Export(export),
    Mcp(mcp),
    Model(model),
    Setup(setup),
    Hook(hook),
    Ui(ui),
    Completions(completions),
    Pref(pref),
    Entity(entity),
    Event(event),
    Episode(episode),
    Persona(persona),
    Read(read),
    Stats(stats),
    Cleanup(cleanup),
}
