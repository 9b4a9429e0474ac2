//! Finding the exchanges in which the agent ran much the same commands.

use std::collections::{BTreeSet, HashMap};

use jiff::civil::Date;

use crate::Result;
use crate::store::raw::steps::{Deed, WorkStep};
use crate::store::raw::{self, Message, Role};
use crate::store::root::Root;
use crate::store::{files, place};
use crate::text::{markdown, secrets, shell};

const FEWEST_TIMES: usize = 3;
const FEWEST_COMMANDS: usize = 2;
/// For each command of an exchange, the most routines with that command to compare with.
const MOST_RIVALS: usize = 50;
const REQUEST_CHARACTERS: usize = 300;

/// One time that a routine was gone through. Its texts are masked.
pub(crate) struct RoutineRun {
    pub day: Date,
    pub path: String,
    pub request: String,
    pub actions: Message,
}

pub(crate) struct Routine {
    /// The commands of its first occasion.
    commands: BTreeSet<String>,
    /// Oldest first.
    pub occasions: Vec<RoutineRun>,
}

impl Routine {
    fn fits(&self, commands: &BTreeSet<String>, project: Option<&str>) -> bool {
        let shared = self.commands.intersection(commands).count();
        let all = self.commands.len() + commands.len() - shared;
        5 * shared >= 3 * all && place::same(self.occasions[0].actions.project.as_deref(), project)
    }
}

/// The routines, longest first. Tainted messages are left out, since a procedure is followed.
pub(crate) fn routines(root: &Root) -> Result<Vec<Routine>> {
    let (mut routines, mut having) = (Vec::<Routine>::new(), HashMap::<String, Vec<usize>>::new());
    for part in raw::parts(root)? {
        let Ok(Some(file)) = files::read(&root.join(&part.path)) else { continue };
        let mut requests = HashMap::new();
        for message in raw::parse(&file.text).into_iter().map(|stored| stored.message) {
            let is_open = !message.private && !message.tainted;
            if message.role == Role::Owner {
                requests.insert(message.conversation, is_open.then_some(message.text));
                continue;
            }
            let commands = commands_in(&message);
            if !is_open || commands.len() < FEWEST_COMMANDS {
                continue;
            }
            let rivals = commands.iter().filter_map(|command| having.get(command));
            let rivals = rivals.flat_map(|numbers| numbers.iter().take(MOST_RIVALS)).copied();
            let fitting =
                rivals.filter(|at| routines[*at].fits(&commands, message.project.as_deref()));
            let number = fitting.min().unwrap_or(routines.len());
            if number == routines.len() {
                commands.iter().for_each(|it| having.entry(it.clone()).or_default().push(number));
                routines.push(Routine { commands, occasions: Vec::new() });
            }
            let request =
                requests.get(&message.conversation).cloned().flatten().unwrap_or_default();
            let request = markdown::shorten(&secrets::mask(&request).text, REQUEST_CHARACTERS);
            let actions =
                Message { text: secrets::mask(&message.text).text.into_owned(), ..message };
            routines[number].occasions.push(RoutineRun {
                day: part.day,
                path: part.path.clone(),
                request,
                actions,
            });
        }
    }
    routines.retain(|routine| routine.occasions.len() >= FEWEST_TIMES);
    routines.sort_by_key(|routine| std::cmp::Reverse(routine.commands.len()));
    Ok(routines)
}

/// The commands that were run, each as its program and first plain word, since versions and names
/// differ each time. `git add` and `git commit` are left out, as they are part of any work.
fn commands_in(message: &Message) -> BTreeSet<String> {
    let lines = message.text.lines().filter(|_| message.role == Role::Actions);
    let scripts = lines.filter_map(WorkStep::parse).filter(|step| step.deed == Deed::Ran);
    let commands = scripts.flat_map(|step| shell::commands(&step.text));
    let name = |words: Vec<String>| {
        let is_plain = |word: &&String| {
            !word.starts_with('-') && *word != "run" && !word.contains(char::is_numeric)
        };
        let action = words[1..].iter().find(is_plain).map_or("", String::as_str);
        format!("{} {action}", words[0])
    };
    let names = commands.filter(|words| !shell::is_a_look(words)).map(name);
    names.filter(|name| !["git add", "git commit"].contains(&name.as_str())).collect()
}
