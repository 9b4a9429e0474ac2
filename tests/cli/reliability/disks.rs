//! A disk that fills up, and folders that can't be written.

use std::collections::BTreeSet;
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;

use super::jobs::{Expected, each_job};
use super::rig::{BACKUP, FACTS, Rig, Trial, holds, stderr};
use super::sample;

/// Runs `"$@"` on a copy of the workspace that has `$PAGES` pages free, and copies the result back.
const ON_A_SMALL_DISK: &str = r#"
    cd .openclaw; mv workspace real; mkdir workspace
    mount -t tmpfs -o size=1m tmpfs workspace || exit 99
    cp -a real/. workspace; rm -r real
    cat /dev/zero > workspace/filler 2> /dev/null
    truncate -s "-$((PAGES * $(getconf PAGESIZE)))" workspace/filler
    (cd; "$@"); status=$?
    rm workspace/filler; cp -a workspace real; umount workspace; rmdir workspace; mv real workspace
    exit $status"#;
const NOBODY: u32 = 65534;

#[test]
fn a_full_disk_loses_nothing() {
    let rig = Rig::new();
    let mut mount = rig.home.program("unshare");
    mount.args(["-rm", "mount", "-t", "tmpfs", "tmpfs", "."]);
    let may_mount = mount.output().is_ok_and(|output| output.status.success());
    let (mut trials, mut refused) = (0, 0);
    each_job(|job| {
        let expected = Expected::of(job, &rig);
        for pages in sample((0..6).collect(), 1, job.arguments) {
            let _trial = Trial(format!("{:?} with {pages} pages free", job.arguments));
            rig.reset();
            let no_space = format!("inject=fsync,fdatasync:error=ENOSPC:when={}+", pages + 1);
            let wrapper: &[&str] = if may_mount {
                &["unshare", "-rm", "sh", "-c", ON_A_SMALL_DISK, "sh"]
            } else {
                &["strace", "-f", "-qq", "-o", "trace", "-e", &no_space]
            };
            let output =
                rig.under(wrapper, job.arguments).env("PAGES", pages.to_string()).output().unwrap();
            trials += 1;
            refused += usize::from(stderr(&output).contains("disk space"));
            expected.check(&output);
        }
    });
    println!(
        "full disk (mounted: {may_mount}): {trials} runs, of which {refused} ran out of space"
    );
    assert!(refused > 0);
}

#[test]
fn a_read_only_folder_loses_nothing_and_can_still_be_searched() {
    let rig = Rig::new();
    // Root may write anywhere, and nobody else may be able to reach the build folder.
    let is_root = rig.home.path().metadata().unwrap().uid() == 0;
    let tool = |arguments: &[&str]| {
        assert!(rig.home.program(arguments[0]).args(&arguments[1..]).status().unwrap().success())
    };
    tool(&["cp", env!("CARGO_BIN_EXE_otolith"), "otolith"]);
    let run_without = |folder: &str, arguments: &[&str]| {
        rig.reset();
        let mut command = rig.home.program(rig.home.path().join("otolith"));
        if is_root {
            tool(&["chown", "-R", &NOBODY.to_string(), "."]);
            command.uid(NOBODY).gid(NOBODY);
        }
        tool(&["chmod", "-R", "a-w", &format!(".openclaw/workspace/{folder}")]);
        let output = command.args(arguments).output().unwrap();
        tool(&["chmod", "-R", "u+w", ".openclaw"]);
        output
    };
    for arguments in [&["search", "lighthouse"][..], &["get", "MEMORY.md"], &["context"]] {
        let output = run_without("", arguments);
        assert!(String::from_utf8_lossy(&output.stdout).contains(FACTS[0]), "{}", stderr(&output));
    }

    let files = rig.home.files("");
    let folders = files.keys().filter_map(|path| Some(path.rsplit_once('/')?.0));
    let folders: BTreeSet<&str> = folders.chain(["", "MEMORY.md"]).collect();
    let (mut trials, mut refused) = (0, 0);
    each_job(|job| {
        let expected = Expected::of(job, &rig);
        for folder in sample(folders.iter().collect(), 1, job.arguments) {
            let _trial = Trial(format!("{:?} with {folder:?} read-only", job.arguments));
            let output = run_without(folder, job.arguments);
            trials += 1;
            refused += usize::from(stderr(&output).contains("permissions"));
            expected.check(&output);
        }
    });
    println!("read-only: {trials} runs, of which {refused} were refused a write");
    assert!(refused > 0);
}

#[test]
fn a_disk_that_refuses_to_sync_or_set_modes_is_still_written_to() {
    let rig = Rig::new();
    for refusal in ["EINVAL", "EOPNOTSUPP", "EPERM"] {
        let calls = "fsync,fdatasync,fchmod,?chmod,fchmodat";
        let inject = format!("inject={calls}:error={refusal}");
        let strace = ["strace", "-f", "-qq", "-o", "trace", "-e", &inject];
        rig.reset();
        rig.set_mode(&rig.home.workspace().join("memory"), 0o777);
        for arguments in [
            &["add", "The well is dry", "--private"][..],
            &["log", "Mended the fence"],
            &["topic", "orchard", "Plums split in rain", "--description", "Fruit"],
            &["backup"],
            &["backup", "-r", BACKUP, "--only", "MEMORY.md", "--yes"],
        ] {
            let output = rig.under(&strace, arguments).output().unwrap();
            assert!(output.status.success(), "{refusal} {arguments:?}: {}", stderr(&output));
        }
        for text in ["The well is dry", "Mended the fence", "Plums split in rain"] {
            assert!(holds(&rig.memory(), text), "{text}");
        }
    }
}
