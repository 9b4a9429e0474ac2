//! A server's locale seldom says which language its owner reads, so `setup` asks the workspace.

use otolith::internal::{CONFIG_FILE, Language, update_file};
use otolith::{Error, Result, Workspace};
use toml_edit::DocumentMut;

use crate::app::App;
use crate::terminal;

/// Whether the owner writes Chinese, though neither the config nor the locale says so.
fn is_unstated_chinese(workspace: &Workspace) -> bool {
    !workspace.config().names_language()
        && workspace.config().language() == Language::English
        && workspace.written_language().is_ok_and(|language| language == Language::Chinese)
}

/// Switches to the owner's language, so that consent is asked in it. Nothing is written.
pub fn speak_the_owners(app: &App) {
    let workspace = app.config().and_then(Workspace::open);
    if workspace.is_ok_and(|workspace| is_unstated_chinese(&workspace)) {
        app.speak(Language::Chinese);
    }
}

/// Writes the language to the config. It runs after the first capture and before any judging, so
/// that the first log has Chinese headings.
pub fn put_in_config(app: &App, workspace: &Workspace) -> Result<()> {
    if !is_unstated_chinese(workspace) {
        return Ok(());
    }
    let file = workspace.config().folder().join(CONFIG_FILE);
    update_file(&file, |text| {
        let mut settings: DocumentMut =
            text.parse().map_err(|cause| Error::invalid(format!("{cause}")))?;
        settings["language"] = toml_edit::value("zh");
        Ok(Some(settings.to_string()))
    })?;
    app.speak(Language::Chinese);
    terminal::note(&t!(
        "You write mostly Chinese, so otolith now does too. To change that, set `language` in {file}",
        file = file.display()
    ));
    Ok(())
}
