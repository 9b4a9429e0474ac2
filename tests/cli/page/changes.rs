//! Actions: each happens once, to what was shown, and keeps what was typed.

use super::{Site, between, cards, version, with_a_gate};
use crate::support::{Home, each};
use crate::transcripts::user;

fn field<'a>(page: &'a str, name: &str) -> &'a str {
    between(page, &format!("name=\"{name}\" value=\""), "\"")[0]
}

/// The fields of the page's first form that undoes something.
fn undo_form(page: &str) -> String {
    let fields = between(between(page, "action=\"/undo", "</form>")[0], "name=\"undo.", "\">");
    String::from_iter(fields.iter().map(|it| format!("undo.{}&", it.replace("\" value=\"", "="))))
}

fn texts(home: &Home) -> Vec<String> {
    each(&home.json(&["list"])["items"], "text").into_iter().map(String::from).collect()
}

#[test]
fn only_what_the_preview_showed_is_erased_and_only_once() {
    let home = with_a_gate();
    let site = Site::start(&home, &[]);
    let path = "/forget?text=gate&";
    let form = |page: &str| format!("shown={}&once={}", field(page, "shown"), field(page, "once"));
    let stale = form(&site.page(path));
    home.add(&["The gate code is on the fridge"]);
    let (status, page) = site.post(path, &site.origin(), &stale);
    assert_eq!((status, page.contains("fridge"), texts(&home).len()), (409, true, 2));
    let results = [(); 2].map(|()| site.submit(path, &form(&page)));
    assert!(results.iter().all(|page| page.contains("erased from 3 places")), "{results:?}");
    assert!(texts(&home).is_empty());
}

#[test]
fn an_undo_takes_back_the_change_that_it_was_offered_for_and_no_other() {
    let home = with_a_gate();
    home.run(&["edit", "K-20260304-001", "--text", "The gate is red"]);
    let site = Site::start(&home, &[]);
    let path = "/item?id=K-20260304-001&";
    let dropped = site.submit(path, &format!("version={}&drop=1", version(&site.page(path))));
    assert!(texts(&home).is_empty() && dropped.contains("The gate is green"), "{dropped}");
    site.submit("/undo?", &undo_form(&dropped));
    assert_eq!(site.post("/undo?", &site.origin(), &undo_form(&dropped)).0, 409);
    assert_eq!(texts(&home), ["The gate is red"]);
}

#[test]
fn a_logs_entry_has_a_page_and_is_edited_while_its_log_grows() {
    let home = Home::new();
    let id = home.json(&["log", "Oiled the gate"])["id"].as_str().unwrap().to_string();
    let site = Site::start(&home, &[]);
    let path = format!("/item?id={id}&");
    let page = site.page(&path);
    home.run(&["log", "Swept the yard"]);
    site.submit(&path, &format!("version={}&text=Oiled+the+hinge", version(&page)));
    assert!(
        home.read_plain("memory/2026-03-04.md").contains("- Oiled the hinge\n- Swept the yard")
    );
}

#[test]
fn too_long_a_text_is_refused_in_its_form() {
    let home = with_a_gate();
    let site = Site::start(&home, &[]);
    let item = "/item?id=K-20260304-001&";
    let form = format!("version={}&text={}", version(&site.page(item)), "%E9%97%A8".repeat(30_000));
    for path in [item, "/add?"] {
        let (status, page) = site.post(&format!("{path}lang=zh&"), &site.origin(), &form);
        assert_eq!((status, page.contains(&"门".repeat(30_000))), (400, true));
        let alert = between(&page, "role=\"alert\">", "<")[0];
        assert!(alert.contains("65536") && alert.contains("字节"), "{alert}");
    }
}

#[test]
fn review_puts_conflicts_then_guesses_first_and_a_kept_memory_stays_out() {
    let home = Home::new();
    home.add(&["My rent is 900 euros"]);
    home.converse("talk", &[user("1", "I am allergic to walnuts.")]);
    home.scan();
    let guess = home.add(&["The landlord is away", "--confidence", "low"]);
    let rival = home.json(&["add", "My rent is 950 euros", "--confidence", "low"]);
    let path = rival["path"].as_str().unwrap();
    home.write(path, home.read(path) + "- **Conflicts with**: K-20260304-001\n");
    let site = Site::start(&home, &[]);
    let page = site.page("/review?");
    assert_eq!(
        cards(&page),
        [
            "My rent is 950 euros",
            "My rent is 900 euros",
            "The landlord is away",
            "I am allergic to walnuts."
        ]
    );
    let picks =
        between(&page, "name=\"pick.", "\"").into_iter().map(|key| format!("pick.{key}=on&"));
    let kept = site.submit("/review?", &(String::from_iter(picks) + "ruling=keep"));
    assert!(kept.contains("Kept 3 memories."), "{kept}");
    assert!(!home.run(&["context", "--full"]).contains("900"));
    site.submit("/undo?", &undo_form(&kept));
    assert_eq!(cards(&site.page("/review?")), cards(&page));

    let key = between(&page, "name=\"key\" value=\"", "\"")[1];
    let mended =
        site.submit("/review?", &format!("key={key}&ruling=mend&text=password:+hunter2hunter2"));
    assert!(mended.contains("with a secret in it masked"), "{mended}");
    home.run(&["edit", &guess, "--text", "The landlord is back"]);
    assert!(!site.page("/review?").contains("landlord"));
    let changes = site.page("/audit?");
    let operations = between(&changes, "<code class=\"quiet\">", "<");
    assert_eq!(operations[..3], ["edit", "mend", "undo"]);
    assert_eq!(
        between(&site.page("/audit?show=keep&"), "<code class=\"quiet\">", "<"),
        ["keep"; 3]
    );
}

#[test]
fn a_damaged_backup_is_named_in_plain_words() {
    let home = with_a_gate();
    let path = home.json(&["backup"])["path"].as_str().unwrap().to_string();
    let bytes = std::fs::read(home.workspace().join(&path)).unwrap();
    home.write(&path, &bytes[..bytes.len() / 2]);
    let site = Site::start(&home, &[]);
    let page = site.page("/backups?");
    let name = field(&page, "verify");
    let page = site.submit("/backups?", &format!("verify={name}"));
    assert!(
        between(&page, "role=\"alert\">", "<")[0].starts_with(&format!("{name} is damaged, and"))
    );
}

#[test]
fn a_broken_config_shows_why_with_what_was_typed_and_no_memory() {
    let home = with_a_gate();
    let site = Site::start(&home, &[]);
    home.write(".otolith/config.toml", "[profiles");
    let (status, page) = site.post("/add?lang=zh&", &site.origin(), "text=The+latch+is+loose");
    assert_eq!(status, 500);
    assert!(page.contains("无法打开工作区") && page.contains(">The latch is loose<"), "{page}");
    assert!(!site.get("/?").1.contains("green"));
}
