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
mod backup;
mod clean;
mod cleanup;
mod completions;
mod context;
mod distill;
mod edit;
mod entity;
mod episode;
mod event;
mod export;
pub mod get;
mod import;
mod index;
mod init;
mod judge;
mod list;
mod log;
mod mcp;
mod merge;
mod model;
mod persona;
mod pref;
mod read;
mod report;
mod search;
mod stats;
mod status;
mod summary;
mod tags;
mod topic;
mod working;

// In the order that the help lists them.
commands! {
    Add(add),
    Edit(edit),
    List(list),
    Init(init),
    Log(log),
    Topic(topic),
    Working(working),
    Get(get),
    Context(context),
    Tags(tags),
    Backup(backup),
    Status(status),
    Completions(completions),
    Search(search),
    Index(index),
    Model(model),
    Mcp(mcp),
    Judge(judge),
    Distill(distill),
    Merge(merge),
    Report(report),
    Clean(clean),
    Pref(pref),
    Entity(entity),
    Event(event),
    Episode(episode),
    Persona(persona),
    Read(read),
    Stats(stats),
    Summary(summary),
    Cleanup(cleanup),
    Import(import),
    Export(export),
}
