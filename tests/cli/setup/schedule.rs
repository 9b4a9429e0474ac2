use super::*;

const CRONTAB: &str = r#"
if [ "$1" = - ]; then cat > "$HOME/table"
elif [ -f "$HOME/table" ]; then cat "$HOME/table"
else echo "no crontab for you" >&2; exit 1; fi"#;

fn schedule(home: &Home, workspace: &str, flags: &[&str]) -> String {
    home.run(&[&["setup", "schedule", "--yes", "--workspace", workspace], flags].concat())
}

/// The one file in the home whose name ends so.
fn file_ending(home: &Home, ending: &str) -> Option<String> {
    let mut files = snapshot(home).into_iter();
    files.find(|(path, _)| path.to_str().unwrap().ends_with(ending)).map(|(_, text)| text)
}

#[test]
fn a_crontab_gains_one_line_that_cron_and_the_shell_read_back() {
    let mut home = Home::new();
    let (binary, workspace) = awkward_paths(&mut home);
    fake(&mut home, "systemctl", "exit 1");
    fake(&mut home, "crontab", CRONTAB);
    let owners = "MAILTO=me\n0 4 * * * otolith backup\n";
    put(&home, "table", owners);
    schedule(&home, &workspace, &[]);
    assert!(schedule(&home, &workspace, &[]).contains("Nothing to change"));

    let table = text(&home, "table");
    let command = table.strip_prefix(owners).unwrap().strip_prefix("*/15 * * * * ").unwrap();
    assert_eq!(command.matches('%').count(), command.matches("\\%").count());
    let after_cron = command.replace(r"\\", r"\").replace("\\%", "%");
    let output =
        home.program("/bin/sh").args(["-c", &format!("printf '%s|' {after_cron}")]).output();
    let words = format!("TZ=UTC|{binary}|tick|--quiet|--workspace|{workspace}|");
    assert_eq!(String::from_utf8(output.unwrap().stdout).unwrap(), words);

    schedule(&home, "another", &[]);
    assert_eq!(text(&home, "table").matches("tick").count(), 2);
    schedule(&home, &workspace, &["--remove"]);
    schedule(&home, "another", &["--remove"]);
    assert_eq!(text(&home, "table"), owners);
}

#[test]
fn a_job_gets_the_proxies_and_only_a_closed_file_holds_their_password() {
    use std::os::unix::fs::PermissionsExt;

    let mut home = Home::new();
    let (data, login) = (home.path().join("data"), "http://ines:it's%24ecret@proxy.test:3128");
    home.set("XDG_DATA_HOME", data.to_str().unwrap());
    home.set("https_proxy", login);
    home.set("NO_PROXY", "corp.test");
    fake(&mut home, "crontab", CRONTAB);
    fake(&mut home, "systemctl", "");
    fake(&mut home, "launchctl", "");
    let holders = || {
        let holding = snapshot(&home).into_iter().filter(|(_, text)| text.contains("24ecret"));
        Vec::from_iter(holding.map(|(path, _)| home.path().join(path)))
    };
    for (scheduler, file) in [("launchd", ".plist"), ("systemd", ".service"), ("crontab", "table")]
    {
        assert!(!schedule(&home, "notes", &["--scheduler", scheduler]).contains("24ecret"));
        let job = file_ending(&home, file).unwrap();
        assert!(job.contains("corp.test") && job.contains("XDG_DATA_HOME"), "{job}");
        let [closed] = &holders()[..] else { panic!("{:?}", holders()) };
        assert!(closed.starts_with(&data) && job.contains(closed.to_str().unwrap()), "{job}");
        assert_eq!(fs::metadata(closed).unwrap().permissions().mode() & 0o077, 0);
    }

    let table = text(&home, "table");
    let (before_program, _) = table.split_once(env!("CARGO_BIN_EXE_otolith")).unwrap();
    let line = format!("{} /usr/bin/env", before_program.strip_prefix("*/15 * * * * ").unwrap());
    let seen = home.program("/bin/sh").env_clear().args(["-c", &line]).output().unwrap().stdout;
    let seen = String::from_utf8(seen).unwrap();
    assert!(
        seen.contains(&format!("https_proxy={login}\n")) && seen.contains("NO_PROXY=corp.test")
    );

    schedule(&home, "notes", &["--remove"]);
    assert!(holders().is_empty());
}

#[test]
fn a_crontab_that_cannot_be_read_is_not_written() {
    let mut home = Home::new();
    fake(&mut home, "crontab", "echo 'spool: input/output error' >&2; exit 1");
    assert!(home.error(&["setup", "schedule", "--yes"]).contains("input/output error"));
    assert_eq!(calls(&home, "crontab"), ["-l"]);
}

#[test]
fn a_systemd_timer_takes_the_place_of_the_crontab_line() {
    let mut home = Home::new();
    let (_, workspace) = awkward_paths(&mut home);
    fake(&mut home, "systemctl", "");
    fake(&mut home, "crontab", CRONTAB);
    schedule(&home, &workspace, &["--scheduler", "crontab"]);
    assert!(text(&home, "table").contains("tick"));
    schedule(&home, &workspace, &[]);
    assert_eq!(text(&home, "table"), "");

    let folder = format!(r#"{}/it's \"50%% off\" $$HOME & `id` \\\\ <书>"#, home.path().display());
    let start = format!(
        r#"ExecStart="/bin/sh" "-c" "exec \"$$0\" \"$$@\"" "{folder}/otolith" "tick" "--quiet" "--workspace" "{folder}/notes""#
    );
    assert_eq!(file_ending(&home, ".service").unwrap().lines().last().unwrap(), start);
    assert!(file_ending(&home, ".service").unwrap().contains("\nKillMode=process\n"));
    assert!(file_ending(&home, ".timer").unwrap().contains("OnCalendar=*:0/15"));
    assert!(calls(&home, "systemctl").last().unwrap().starts_with("--user|enable|--now|otolith-"));
    assert!(schedule(&home, &workspace, &[]).contains("Nothing to change"));

    schedule(&home, &workspace, &["--remove"]);
    assert!(calls(&home, "systemctl").iter().any(|call| call.starts_with("--user|disable|--now")));
    assert_eq!([".service", ".timer"].map(|ending| file_ending(&home, ending)), [None, None]);
}

#[test]
fn a_launch_agent_is_written_loaded_and_removed() {
    let mut home = Home::new();
    let (_, workspace) = awkward_paths(&mut home);
    fake(&mut home, "launchctl", "");
    schedule(&home, &workspace, &[]);
    let plist = file_ending(&home, ".plist").unwrap();
    assert!(plist.contains(r#"$HOME &amp; `id` \\ &lt;书&gt;/notes</string>"#), "{plist}");
    assert!(calls(&home, "launchctl").last().unwrap().starts_with("load|-w|"));
    assert!(schedule(&home, &workspace, &[]).contains("Nothing to change"));
    schedule(&home, &workspace, &["--remove"]);
    assert_eq!(file_ending(&home, ".plist"), None);
}

#[test]
fn a_windows_task_is_created_from_xml_and_deleted() {
    let mut home = Home::new();
    fake(&mut home, "schtasks", r#"[ "$1" != /Create ] || cp "$6" "$HOME/bin/task""#);
    schedule(&home, "R&D notes", &[]);
    let bytes = fs::read(home.path().join("bin/task")).unwrap();
    let (task, encoding, _) = encoding_rs::UTF_8.decode(&bytes);
    assert_eq!(encoding, encoding_rs::UTF_16LE);
    assert!(task.contains(r#"/R&amp;D notes"</Arguments>"#) && task.contains("PT15M"), "{task}");
    assert!(task.contains("conhost.exe</Command><Arguments>--headless \""), "{task}");
    schedule(&home, "R&D notes", &["--remove"]);
    assert!(calls(&home, "schtasks").last().unwrap().starts_with("/Delete|/F|/TN|otolith-"));
    assert!(home.error(&["setup", "schedule", "--workspace", "%TEMP%"]).contains("variable"));
}

#[test]
fn with_no_scheduler_it_says_what_to_run() {
    let error = Home::new().error(&["setup", "schedule", "--yes"]);
    assert!(error.contains("install cron") && error.contains("tick --quiet"), "{error}");
}
