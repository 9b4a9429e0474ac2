use super::field;
use crate::support::Home;

fn paths(home: &Home) -> Vec<String> {
    let mut paths = field(home, &["kiln", "-n", "50"], "path");
    paths.sort();
    paths
}

fn with_notes(config: &str, paths: &[&str]) -> Home {
    let home = Home::new();
    home.write(".otolith/config.toml", config);
    for (number, path) in paths.iter().enumerate() {
        home.write(path, format!("- Kiln firing {number}\n"));
    }
    home
}

#[test]
fn installed_code_is_left_out_of_a_named_folder_unless_it_is_named_too() {
    let home = with_notes(
        "folders = [\"work\", \"work/shop/vendor\"]\n",
        &[
            "memory/vendor/clay.md",
            "work/app/vendor/lib/README.md",
            "work/plan.md",
            "work/py311/lib/NOTES.txt",
            "work/shop/vendor/prices.md",
            "work/venv/LICENSE.txt",
        ],
    );
    home.write("work/py311/pyvenv.cfg", "home = /usr/bin\n");
    assert_eq!(
        paths(&home),
        ["memory/vendor/clay.md", "work/plan.md", "work/shop/vendor/prices.md"]
    );
}

#[test]
fn a_gitignore_counts_below_its_own_folder_and_not_in_memory() {
    let home = with_notes(
        "folders = [\"work\", \"memory\"]\n",
        &["memory/a.md", "work/a/keep.txt", "work/a/out/x.md", "work/b/keep.txt", "work/out/y.md"],
    );
    home.write("memory/.gitignore", "*\n");
    home.write("work/.gitignore", "\u{feff}/out/\r\n[\r\n*.txt\r\n");
    home.write("work/a/.gitignore", "!keep.txt\n");
    assert_eq!(paths(&home), ["memory/a.md", "work/a/keep.txt", "work/a/out/x.md"]);
    home.write("work/.gitignore", "");
    assert_eq!(paths(&home).len(), 5);
}

#[test]
fn the_config_has_the_last_word_but_never_hides_the_vault() {
    let home = with_notes(
        "folders = [\"work\", \"vault\"]\nexclude = [\"./work/old\", \"*.draft.md\", \"vault\", \"!vendor/\"]\n",
        &["memory/a.draft.md", "vault/b.draft.md", "work/old/c.md", "work/vendor/d.md"],
    );
    home.write("vault/.gitignore", "*\n");
    assert_eq!(paths(&home), ["vault/b.draft.md", "work/vendor/d.md"]);
    home.write(".otolith/config.toml", "exclude = [\"{a,b\"]\n");
    assert!(home.error(&["search", "kiln"]).contains("exclude is not valid"));
}
