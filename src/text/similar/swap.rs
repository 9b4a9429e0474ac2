//! A change in which the same sentence is said again with one part exchanged.

use super::gist::{Class, Clause, NOT, Term};
use super::repeat::bare;
use super::values::{self, Attribute};

/// Each line holds things of which people choose one, with `|` between them. English entries are stems.
pub(super) const RIVALS: &[&str] = &[
    "dark|light",
    "tab|space",
    "metric|imperi",
    "celsius|fahrenheit",
    "aisl|window",
    "formal|casual",
    "short brief concis|long detail",
    "morn|afternoon|even",
    "tea|coffe",
    "english|chines|japanes|german|french|spanish",
    "vim|neovim|emac|helix|zed|vs code vscode|sublim|cursor|intellij",
    "chrome|firefox|safari|edg|brave",
    "bash|zsh|fish",
    "npm|pnpm|yarn|bun",
    "iphon|android",
    "postgr postgresql|mysql|mariadb|sqlite|mongodb",
    "aw|azur|gcp",
    "深|浅",
    "中|英|日",
    "简 短 洁|详 细",
    "窗|过 道",
    "摄|华",
];
pub(super) const DIETS: &str = "vegetarian vegan pescatarian";

/// Two clauses as what they share at each end, and what each has between.
struct Swap<'a> {
    before: &'a [Term],
    new: &'a [Term],
    old: &'a [Term],
    after: &'a [Term],
}

impl<'a> Swap<'a> {
    fn of(new: &'a [Term], old: &'a [Term]) -> Option<Self> {
        let start = new.iter().zip(old).take_while(|(new, old)| new == old).count();
        let (before, new, old) = (&new[..start], &new[start..], &old[start..]);
        let end =
            new.iter().rev().zip(old.iter().rev()).take_while(|(new, old)| new == old).count();
        let (new, after) = new.split_at(new.len() - end);
        let old = &old[..old.len() - end];
        (!new.is_empty() && !old.is_empty()).then_some(Self { before, new, old, after })
    }

    fn both(&self, test: impl Fn(&Term) -> bool) -> bool {
        self.new.iter().chain(self.old).all(test)
    }

    fn follows(&self, list: &str) -> bool {
        self.before.last().is_some_and(|term| term.is(list))
    }

    /// "Runs at 2", then "runs at 4".
    fn is_of_amounts(&self) -> bool {
        // Any other number may be part of a name: "room 4".
        let is_amount = self.follows("at have cost pay take weigh everi $ £ € 周")
            || self.before.len() > 1
                && !self.before.iter().any(|term| term.is("have support allow accept 支"))
                && (self.after.iter().all(values::is_unit)
                    || values::attribute(self.before) == Some(Attribute::Measure))
            || self.after.first().is_some_and(|term| term.is("点"));
        is_amount
            && self.both(|term| values::is_quantity(term) || values::is_unit(term))
            && [self.new, self.old].iter().all(|part| part.iter().any(values::is_quantity))
            && values::same_unit(self.new, self.old, false)
    }

    /// "Use Jenkins for CI", then "use Drone for CI": one job has one tool, and a driver one car.
    fn is_of_tools(&self) -> bool {
        let is_named = self.both(|term| term.class == Class::Name);
        let has_job = match self.after {
            [first, _, ..] if first.class == Class::Character => {
                self.new.len().max(self.old.len()) <= 4
            }
            [first, job, ..] => is_named && first.is("for as to") && !job.is("work fun"),
            _ => false,
        };
        self.follows("use") && has_job || self.follows("drive") && is_named
    }

    fn is_of_rivals(&self) -> bool {
        RIVALS.iter().any(|rivals| self.both(|term| rivals.split('|').any(|one| term.is(one))))
    }
}

pub(super) fn swaps(new: &Clause, old: &Clause) -> bool {
    // "I switched to Zed" is "I use Zed now".
    let is_switch = new.became && new.copula == Some(0);
    let held = match &old.terms[..] {
        [verb, rest @ ..] if is_switch && verb.is("use") => rest,
        all => all,
    };
    let Some(swap) = Swap::of(&new.terms, held) else {
        return false;
    };
    if new.has(NOT) || old.has(NOT) || swap.new.iter().any(values::is_qualifier) {
        return false;
    }
    let is_choice = swap.before.iter().any(|term| term.is("prefer repli respond answer"))
        || new.changed && (new.has("use 回") || held.len() < old.terms.len());
    let is_exclusive =
        new.changed && !(new.novel && new.has("have")) || new.has("run listen") && new.has("port");
    let is_verbal = new.copula.is_none() || new.became && old.copula.is_none();
    let names_former = !swap.before.is_empty() && bare(&new.former) == bare(swap.old);
    names_former
        || (is_choice || swap.is_of_tools()) && swap.is_of_rivals()
        || is_exclusive && is_verbal && swap.is_of_amounts()
        || new.changed && (swap.is_of_tools() || swap.both(|term| term.is(DIETS)))
}

/// "I prefer tea to coffee", then "I prefer coffee to tea".
pub(super) fn reverses(new: &Clause, old: &Clause) -> bool {
    fn ranking(clause: &Clause) -> Option<[&[Term]; 3]> {
        let (who, rest) =
            clause.terms.split_at(clause.terms.iter().position(|term| term.text == "prefer")?);
        let over = rest.iter().position(|term| term.is("over to"))?;
        Some([who, &rest[1..over], &rest[over + 1..]])
    }
    match (ranking(new), ranking(old)) {
        (Some([who, better, worse]), Some(old)) => better != worse && [who, worse, better] == old,
        _ => false,
    }
}
