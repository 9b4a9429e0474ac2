//! The commands, a file each. A command's help is the comment on its `Args`.

mod item_flags;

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
mod completions;
mod context;
mod edit;
mod get;
mod index;
mod init;
mod list;
mod log;
mod model;
mod search;
mod status;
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
}
