use super::*;

#[test]
fn a_project_is_told_its_own_day_and_tasks() {
    let home = Home::new();
    let (mill, kiln) = (repository(&home, "mill"), repository(&home, "kiln"));
    for (folder, task, work) in [
        (&mill, "Tag the grinder", "Fixed the sluice"),
        (&kiln, "Port the glaze", "Fired the pots"),
    ] {
        let folder = folder.to_str().unwrap();
        home.add(&[task, "--kind", "task", "--project", folder]);
        home.run(&["log", work, "--category", "done", "--project", folder]);
    }
    home.write(&format!("memory/{TODAY}-home.md"), "- [ ] Ring the clinic\n");
    let asked = |prompt| recall(&home, &mill, prompt);
    assert_has(&asked("what's left to do?"), &["grinder"], &["glaze", "clinic"]);
    assert_has(&asked("what are my to-dos?"), &["grinder", "clinic"], &["glaze"]);
    assert_has(&asked("what did we do today?"), &["sluice"], &["pots", "clinic"]);
}
