//! Format 1 knew a project only by its folder's name.

use serde_json::json;

use super::{assert_has, repository, start};
use crate::support::Home;
use crate::transcripts::{append, jsonl};

#[test]
fn old_names_become_projects_where_a_transcript_says_which_folder_was_meant() {
    let home = Home::new();
    let (mill, forge) = (repository(&home, "mill/api"), repository(&home, "forge/api"));
    home.write(".otolith/config.toml", "[capture]\nhosts = ['claude-code']\n");
    let said = [
        ("Always install with yarn.", "api", Some(mill.as_path())),
        ("Never push on a Friday.", "api", Some(&forge)),
        ("Always book aisle seats.", "ines", Some(home.path())),
        ("Always warp back to front.", "api", None),
    ];
    let mut raw = String::from("# 2026-03-02\n\n");
    for (number, (text, name, folder)) in (1..).zip(said) {
        raw += &format!(
            "<!-- otolith:message host=claude-code conversation=c{number} id=m role=owner time=2026-03-02T08:00:00Z project={name} -->\n**Owner** 08:00\n> {text}\n\n"
        );
        home.write(
            &format!("memory/items/preferences/P-20260302-00{number}-rule.md"),
            format!(
                "## P-20260302-00{number} {text}\n\n- **Type**: preference\n- **Source**: claude-code\n- **Date**: 2026-03-02\n\
                 - **Confidence**: medium\n- **Tags**: #{name}\n- **Content**:\n  {text}\n- **Cites**: c{number}/m\n"
            ),
        );
        if let Some(folder) = folder {
            let record = json!({
                "type": "user", "uuid": "m", "sessionId": format!("c{number}"), "cwd": folder,
                "timestamp": "2026-03-02T08:00:00Z", "message": { "role": "user", "content": text },
            });
            append(
                &home.path().join(format!(".claude/projects/p/c{number}.jsonl")),
                jsonl(&[record]),
            );
        }
    }
    home.write("vault/raw/2026-03-02.md", raw);

    assert_has(&home.run(&["status"]), &["mill/api-", "forge/api-", " api: 1 memory"], &["ines"]);
    assert_has(&start(&home, &mill), &["yarn"], &["Friday", "aisle", "warp"]);
    assert_has(&start(&home, &forge), &["Friday"], &["yarn", "aisle", "warp"]);
    assert_has(&start(&home, home.path()), &["aisle"], &["yarn", "Friday", "warp"]);
    assert_has(&home.raw(), &["project=mill%2Fapi-", "project=api -->"], &["project=ines"]);
    assert_has(&home.run(&["list", "--project", "api"]), &["warp"], &["yarn"]);
}
