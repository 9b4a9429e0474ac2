use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use otolith::Result;

use crate::app::App;
use crate::terminal;

/// Write the notes, items and categories as JSON Lines, which `import` reads back
#[derive(clap::Args)]
pub struct Args {
    /// A new file to write, instead of standard output
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

pub fn run(args: Args, app: &App) -> Result<()> {
    let (workspace, now) = app.open()?;
    let Some(path) = args.output.map(|path| app.environment.expand_home(path)) else {
        let (mut lines, mut stdout) = (Vec::new(), BufWriter::new(io::stdout()));
        let out: &mut dyn Write = if app.globals.json { &mut lines } else { &mut stdout };
        terminal::warn(&workspace.export(out, &now)?.warnings);
        return if app.globals.json { terminal::print(&one_object(&lines)) } else { Ok(()) };
    };
    let exported = workspace.export_to(&path, &now)?;
    terminal::warn(&exported.warnings);
    app.answer(&exported, |exported| {
        let (items, notes) = (
            t!("{n} item" | "{n} items", n = exported.items),
            t!("{n} note" | "{n} notes", n = exported.resources),
        );
        t!("Exported {items} and {notes} to {path}", items, notes, path = path.display())
    })
}

/// `--json` promises one object, whatever the command.
fn one_object(lines: &[u8]) -> String {
    let records = String::from_utf8_lossy(lines).trim_end().replace('\n', ",");
    format!(r#"{{"type":"export","records":[{records}]}}"#)
}
