//! open-memory-system's verbs, and what the other skills' settings have to say.

use std::collections::BTreeMap;

use jiff::ZonedDateTime;
use serde::Serialize;
use serde_json::{Map, Value};

use super::{ItemList, Saved, Workspace};
use crate::store::item::{Confidence, Item, ItemFields, Kind, Status};
use crate::store::lock::WriteLock;
use crate::store::shelf::catalog::Catalog;
use crate::store::shelf::write;
use crate::store::skill_files;
use crate::store::skills::{self, Label, ProposedProfile};
use crate::store::{daily_log, document, files, root};
use crate::text::{markdown, secrets};
use crate::{Error, Result, limits};

/// What one of open-memory-system's verbs asks to save.
#[derive(Debug, Clone, Default)]
pub struct Verb {
    /// A key, a name or a title.
    pub key: String,
    pub text: String,
    pub reason: Option<String>,
    pub outcome: Option<String>,
    pub context: Option<String>,
    pub entity_type: Option<String>,
    /// The days until the item expires, where 0 is never. A preference has a default in the config.
    pub days: Option<u16>,
}

/// Items that hold today, under open-memory-system's names for their kinds.
#[derive(Debug, Clone, Serialize)]
pub struct KindCounts(pub Map<String, Value>);

#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    pub date: jiff::civil::Date,
    #[serde(flatten)]
    pub all: KindCounts,
    pub today: KindCounts,
    /// How many entries today's log has under each heading.
    pub log_entries: BTreeMap<String, usize>,
    pub warnings: Vec<String>,
}

/// What `read` shows.
#[derive(Debug, Clone, Serialize)]
pub struct Startup {
    pub working: Map<String, Value>,
    pub preferences: Vec<Item>,
    pub warnings: Vec<String>,
}

#[derive(Debug, Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct OtherSkills {
    /// The names in Lobster's registry.
    pub skills: Vec<String>,
    pub proposed_profiles: Vec<ProposedProfile>,
}

#[doc(hidden)]
impl Workspace {
    /// Saves an item titled by its key. For a preference, person or persona, that replaces the key's value.
    pub fn save_verb(&self, kind: Kind, verb: &Verb, now: &ZonedDateTime) -> Result<Saved> {
        let usual_days = if kind == Kind::Preference { self.config.settings.pref_days } else { 0 };
        let (draft, masked) = verb.draft(kind, verb.days.unwrap_or(usual_days), now)?;
        let lock = self.lock()?;
        self.access.require_write_to(&write::path_for(&draft, false), &draft.tags)?;
        let mut olds = self.shelf()?.items;
        olds.retain(|old| is_saved_again(old, &draft));
        let duplicate = olds.iter().any(|old| old.text == draft.text);
        let (item, warnings) = match olds.pop() {
            Some(old) if matches!(kind, Kind::Event | Kind::Lesson) => (old, Vec::new()),
            Some(old) => {
                (self.replace_value(&lock, &old, &olds, &draft)?, self.refresh_derived(&lock, now))
            }
            None => {
                let mut catalog = Catalog::open(self.root(), &lock)?;
                let item = write::create(self.root(), &mut catalog, draft, false)?;
                catalog.store();
                let listed = skill_files::add_row(self.root(), &lock, &item);
                (item, listed.err().iter().map(Error::to_string).collect())
            }
        };
        self.audit(now, "add", [&item.path]);
        Ok(Saved { id: item.id, path: item.path, duplicate, masked, warnings })
    }

    /// Gives `old` the new value, and retires `others` with the same key, such as the old script's.
    fn replace_value(
        &self,
        lock: &WriteLock,
        old: &Item,
        others: &[Item],
        new: &Item,
    ) -> Result<Item> {
        let change = |item: &Item, change: &dyn Fn(&mut Item)| {
            write::change(
                self.root(),
                lock,
                &write::adopt(self.root(), lock, item)?.path,
                None,
                change,
            )
        };
        let mut item = change(old, &|item| {
            (item.text, item.date, item.expires) = (new.text.clone(), new.date, new.expires);
            item.add_tags(new.tags.iter().cloned());
        })?;
        // `change` made the title follow the text, but here the title is the key, so restore it.
        if item.title != old.title {
            item = change(&item, &|item| item.title.clone_from(&old.title))?;
        }
        for other in others {
            change(other, &|other| {
                (other.status, other.replaced_by) = (Status::Replaced, Some(item.id.clone()))
            })?;
        }
        Ok(item)
    }

    pub fn startup(&self, now: &ZonedDateTime) -> Result<Startup> {
        let shelf = self.shelf()?;
        let mut warnings = shelf.warnings();
        let working = self.working(None, now).map_err(|error| warnings.push(error.to_string()));
        let mut preferences = shelf.items;
        preferences.retain(|item| item.kind == Kind::Preference && item.holds(now.date()));
        self.audit(now, "read", preferences.iter().map(|item| &item.path));
        Ok(Startup {
            working: working.map(|working| working.values).unwrap_or_default(),
            preferences,
            warnings,
        })
    }

    pub fn summary(&self, now: &ZonedDateTime) -> Result<Summary> {
        let (shelf, date) = (self.shelf()?, now.date());
        let path = daily_log::path_for(date);
        let mut warnings = shelf.warnings();
        let log =
            self.access.may_read(&path, &[]).then(|| self.root().read_text(&path)).transpose();
        let log = log.map_err(|error| warnings.push(error.to_string())).ok().flatten().flatten();
        let mut log_entries = BTreeMap::new();
        for passage in document::read(&path, &log.unwrap_or_default()).passages {
            let category = passage
                .headings
                .iter()
                .find_map(|heading| daily_log::Category::from_heading(heading));
            *log_entries
                .entry(category.map_or("other", |category| category.name()).into())
                .or_default() += 1;
        }
        self.audit(now, "summary", [""; 0]);
        let all = KindCounts::of(&shelf.items, |item| item.holds(date));
        let today =
            KindCounts::of(&shelf.items, |item| item.holds(date) && item.date == Some(date));
        Ok(Summary { date, all, today, log_entries, warnings })
    }

    /// Archives the expired preferences, people and events, which open-memory-system would delete.
    pub fn cleanup(&self, now: &ZonedDateTime) -> Result<ItemList> {
        self.access.require_owner(t!("clean up"))?;
        let lock = self.lock()?;
        let shelf = self.shelf()?;
        let is_due = |item: &&Item| {
            matches!(item.kind, Kind::Preference | Kind::Relationship | Kind::Event)
                && item.status == Status::Active
                && item.is_expired(now.date())
        };
        let (mut items, mut warnings) = (Vec::new(), shelf.warnings());
        for item in shelf.items.iter().filter(is_due) {
            let path = write::adopt(self.root(), &lock, item)?.path;
            items.push(write::change(self.root(), &lock, &path, None, |item| {
                item.status = Status::Archived
            })?);
        }
        if !items.is_empty() {
            warnings.extend(self.refresh_derived(&lock, now));
        }
        self.audit(now, "cleanup", items.iter().map(|item| &item.path));
        Ok(ItemList { items, warnings })
    }

    /// Adds Lobster's roles to the config as profiles, and returns them.
    pub fn adopt_profiles(&self, now: &ZonedDateTime) -> Result<Vec<ProposedProfile>> {
        self.access.require_owner(t!("add profiles"))?;
        let _lock = self.lock()?;
        let mut warnings = Vec::new();
        let mut profiles = self.proposed_profiles(&mut warnings);
        if let Some(warning) = warnings.pop() {
            return Err(Error::damaged(warning));
        }
        let mut names = std::collections::BTreeSet::new();
        profiles.retain(|profile| names.insert(profile.name.clone()));
        files::update(&self.root().prepare(root::CONFIG)?, |text| {
            let tables = profiles.iter().map(|profile| format!("\n{}", profile.toml));
            let text = text.to_string() + &String::from_iter(tables);
            match self.config.accepts(&text) {
                true => Ok((!profiles.is_empty()).then_some(text)),
                false => Err(Error::conflict(t!(
                    "these profiles don't fit into the config as it is written"
                ))
                .hint(t!("`otolith status` prints them, to add by hand"))),
            }
        })?;
        self.audit(now, "profiles", [root::CONFIG]);
        Ok(profiles)
    }

    /// Settings are the owner's business, so another profile learns nothing of them.
    pub(super) fn other_skills(&self, warnings: &mut Vec<String>) -> OtherSkills {
        if !self.access.is_owner() {
            return OtherSkills::default();
        }
        let unreachable = self
            .config
            .settings
            .folders
            .iter()
            .filter(|folder| self.root().resolve(folder).is_none());
        warnings.extend(unreachable.map(|folder| {
            t!("the config names the folder {folder:?}, which is missing or outside the workspace, so it is not searched", folder)
        }));
        OtherSkills {
            skills: skills::registry(self.root(), warnings),
            proposed_profiles: self.proposed_profiles(warnings),
        }
    }

    /// Lobster's roles that the config lacks. `owner` needs none.
    pub(super) fn proposed_profiles(&self, warnings: &mut Vec<String>) -> Vec<ProposedProfile> {
        let mut proposed = skills::proposed_profiles(self.root(), warnings);
        proposed.retain(|ProposedProfile { name, .. }| {
            !name.eq_ignore_ascii_case(crate::access::OWNER)
                && !self.config.settings.profiles.contains_key(name)
        });
        proposed
    }
}

impl Verb {
    /// The masked item, and whether it held a secret.
    fn draft(&self, kind: Kind, days: u16, now: &ZonedDateTime) -> Result<(Item, bool)> {
        limits::check(t!("the key or title"), &self.key, limits::LABEL_BYTES)?;
        limits::check(t!("the text"), &self.text, limits::MEMORY_BYTES)?;
        let key = markdown::one_line(&self.key);
        if key.is_empty() || markdown::tidy(&self.text).is_empty() {
            return Err(Error::invalid(t!("the key, title or value is empty"))
                .hint(t!("give some text for each")));
        }
        let (value, masked) = secrets::mask_under(&key, &markdown::tidy(&self.text));
        let labelled = [
            (Label::Outcome, &self.outcome),
            (Label::Context, &self.context),
            (Label::Reason, &self.reason),
        ];
        let remarks = labelled.into_iter().filter_map(|(label, text)| {
            Some(label.line(text.as_deref().map(str::trim).filter(|text| !text.is_empty())?))
        });
        let mut fields =
            ItemFields::new([value].into_iter().chain(remarks).collect::<Vec<_>>().join("\n"));
        fields.tags = self.entity_type.as_deref().map(skills::type_tags);
        fields.check()?;
        let mut item = Item::draft(kind, "", now.date());
        fields.apply(&mut item);
        (item.title, item.confidence) = (key, Some(Confidence::High));
        if days > 0 {
            item.expires = now.date().checked_add(jiff::Span::new().days(days)).ok();
        }
        let masked = item.mask() > 0 || masked;
        Ok((item, masked))
    }
}

/// Events and lessons pile up, so only the same words on the same day are a repeat.
fn is_saved_again(old: &Item, new: &Item) -> bool {
    let piles_up = matches!(new.kind, Kind::Event | Kind::Lesson);
    old.kind == new.kind
        && old.status == Status::Active
        && old.title.to_lowercase() == new.title.to_lowercase()
        && (!piles_up || old.text == new.text && old.date == new.date)
}

impl KindCounts {
    fn of(items: &[Item], counts: impl Fn(&Item) -> bool) -> Self {
        let count = |kind: &Kind| {
            let name = match kind {
                Kind::Relationship => "entities",
                Kind::Lesson => "episodes",
                other => other.folder(),
            };
            (
                name.into(),
                items.iter().filter(|item| item.kind == *kind && counts(item)).count().into(),
            )
        };
        Self(Kind::ALL.iter().map(count).collect())
    }
}
