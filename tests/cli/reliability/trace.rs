//! The system calls that a command makes on the workspace, as `strace` reports them.

use std::collections::HashMap;
use std::process::Output;

use super::rig::{Rig, stderr};

/// With `?`, a name that this processor lacks is passed over.
const CALLS: &str = "openat,write,?pwrite64,fsync,fdatasync,ftruncate,fchmod,?chmod,fchmodat,flock,\
                     ?rename,?renameat,renameat2,?link,linkat,?unlink,unlinkat,?mkdir,mkdirat";

#[derive(Debug, Clone)]
pub struct Step {
    pub call: String,
    /// Which call of this name it is in its thread, from 1, as `strace` counts them.
    pub number: usize,
    /// The paths in it, relative to the workspace.
    pub paths: Vec<String>,
    pub failed: bool,
}

impl Step {
    /// Runs a command with `fault` at this step, and says whether it got that far.
    pub fn inject(&self, fault: &str, rig: &Rig, arguments: &[&str]) -> (Output, bool) {
        let traced = format!("trace={}", self.call);
        let injected = format!("inject={}:{fault}:when={}", self.call, self.number);
        let strace = ["strace", "-f", "-qq", "-o", "trace", "-e", &traced, "-e", &injected];
        let output = rig.under(&strace, arguments).output().unwrap();
        let trace = std::fs::read_to_string(rig.home.path().join("trace")).unwrap();
        (output, trace.contains("(INJECTED)") || trace.contains("killed by SIGKILL"))
    }
}

pub fn steps(rig: &Rig, arguments: &[&str]) -> Vec<Step> {
    let strace =
        ["strace", "-f", "-qq", "-y", "-s0", "-o", "trace", "-e", &format!("trace={CALLS}")];
    let output = rig.under(&strace, arguments).output().expect("strace is installed");
    assert!(output.status.success(), "{}", stderr(&output));

    let trace = std::fs::read_to_string(rig.home.path().join("trace")).unwrap();
    let call = regex::Regex::new(r"^(\d+) +(\w+)\(").unwrap();
    let path = regex::Regex::new(r#"\.openclaw/workspace/?([^">]*)"#).unwrap();
    let mut counts = HashMap::new();
    let mut steps = Vec::new();
    for line in trace.lines() {
        let Some((_, [thread, name])) = call.captures(line).map(|found| found.extract()) else {
            continue;
        };
        let number = counts.entry((thread, name)).or_insert(0);
        *number += 1;
        let paths: Vec<String> = path.captures_iter(line).map(|found| found[1].into()).collect();
        if !paths.is_empty() {
            steps.push(Step {
                call: name.into(),
                number: *number,
                paths,
                failed: line.contains("= -1 "),
            });
        }
    }
    steps
}
