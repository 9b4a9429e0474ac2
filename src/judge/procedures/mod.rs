//! Having a model write down, as a skill, work that was done the same way several times.

mod routines;

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use serde_json::json;

pub(crate) use routines::{Routine, routines};

use self::routines::RoutineRun;
use crate::Result;
use crate::llm::{self, Model, Purpose, Question, Request};
use crate::promote::{Candidate, Promoter};
use crate::store::daily_log::Category;
use crate::store::item::{Item, Kind};
use crate::store::source::Source;
use crate::store::state::State;
use crate::text::{markdown, secrets};

const SYSTEM: &str = include_str!("instructions.txt");
/// How many of the latest occasions the model is shown, and the skill cites.
const MOST_OCCASIONS: usize = 5;
const MOST_STEPS: usize = 30;
const TITLE_CHARACTERS: usize = 80;
const STEP_CHARACTERS: usize = 400;

/// The question that waits for a host's model.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Owed {
    /// Whether a tick has left a question.
    pub is_owed: bool,
    /// The [`Routine::name`] of the routine that was handed out.
    pub routine: Option<String>,
}

impl State for Owed {
    const FILE: &str = "procedures.json";
}

#[derive(Deserialize)]
pub(crate) struct Procedure {
    title: String,
    steps: Vec<String>,
}

impl Routine {
    pub fn name(&self) -> String {
        self.occasions[0].actions.citation()
    }

    /// Whether it was judged before, whatever became of the skill.
    pub fn is_settled(&self, promoter: &Promoter) -> bool {
        self.occasions.iter().any(|occasion| {
            promoter.is_forgotten(&occasion.actions)
                || promoter.is_claimed(&candidate(std::slice::from_ref(occasion)))
        })
    }

    /// The raw files that a model is shown parts of.
    pub fn paths(&self) -> BTreeSet<&String> {
        self.latest().iter().map(|occasion| &occasion.path).collect()
    }

    pub fn may_go_to(&self, model: &Model) -> bool {
        self.latest().iter().all(|occasion| model.serves(&occasion.actions.host))
    }

    /// Saves the model's answer, and puts on record that the question was asked.
    pub fn settle(
        &self,
        answer: Option<Procedure>,
        promoter: &mut Promoter,
    ) -> Result<Option<Item>> {
        let clean = |text: &str, most| {
            markdown::shorten(&markdown::one_line(&secrets::mask(text).text), most)
        };
        let mut candidate = candidate(self.latest());
        let mut skill = None;
        if let Some(Procedure { title, steps }) = answer {
            let steps = steps.iter().take(MOST_STEPS).zip(1..).map(|(step, number)| {
                let step = markdown::after_list_marker(step).unwrap_or(step);
                format!("{number}. {}", clean(step, STEP_CHARACTERS))
            });
            candidate.text = Vec::from_iter(steps).join("\n");
            candidate.subject = Some(clean(&title, TITLE_CHARACTERS));
            skill = promoter.keep_item(&candidate, Kind::Skill)?;
        }
        // Claim the older occasions too, which are all that is left if the skill is forgotten.
        candidate.sources = sources(&self.occasions);
        promoter.pass_over(&candidate);
        promoter.flush()?;
        Ok(skill)
    }

    fn latest(&self) -> &[RoutineRun] {
        &self.occasions[self.occasions.len().saturating_sub(MOST_OCCASIONS)..]
    }
}

fn sources(occasions: &[RoutineRun]) -> Vec<Source> {
    let whole = |RoutineRun { actions, .. }: &RoutineRun| {
        Source::spanning(actions, std::slice::from_ref(&(0..actions.text.len())))
    };
    occasions.iter().map(whole).collect()
}

/// A candidate from these occasions, with no text yet. `occasions` must not be empty.
fn candidate(occasions: &[RoutineRun]) -> Candidate {
    let last = &occasions[occasions.len() - 1];
    Candidate {
        source: last.actions.host.clone(),
        sources: sources(occasions),
        project: last.actions.project.clone(),
        ..Candidate::new(Category::Fact, String::new(), last.day)
    }
}

pub(crate) struct Asking<'a> {
    pub routine: &'a Routine,
    pub model: &'a Model,
}

impl Question for Asking<'_> {
    type Answer = Option<Procedure>;

    fn request(&mut self) -> Result<Request> {
        let occasions = self.routine.latest();
        let room = self.model.prompt_tokens(SYSTEM) / occasions.len();
        let shown = occasions.iter().map(|RoutineRun { day, request, actions, .. }| {
            let (asked, did) = (llm::both_ends(request, room / 6), &actions.text);
            json!({ "date": day, "asked": asked, "did": llm::both_ends(did, room * 2 / 3) })
        });
        let text = json!({ "type": "string" });
        let fields = json!({ "title": text, "steps": { "type": "array", "items": text } });
        Ok(Request {
            purpose: Purpose::Procedure,
            system: SYSTEM,
            prompt: json!({ "occasions": Vec::from_iter(shown) }).to_string(),
            schema: llm::list_schema("procedures", fields),
        })
    }

    fn read(&self, reply: &str) -> Result<Self::Answer, &'static str> {
        #[derive(Deserialize)]
        struct Reply {
            procedures: Vec<Procedure>,
        }
        let Some(mut procedure) = llm::json_in::<Reply>(reply)?.procedures.into_iter().next()
        else {
            return Ok(None);
        };
        procedure.steps.retain(|step| !step.trim().is_empty());
        if procedure.title.trim().is_empty() || procedure.steps.is_empty() {
            return Err(t!("its procedure had no title or no steps"));
        }
        Ok(Some(procedure))
    }
}
