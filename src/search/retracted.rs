//! The sources of memories that were corrected and then dropped.
//!
//! While a corrected memory exists, its links keep its source from being shown. Once it is dropped,
//! only the record of the drop has those links, and the source is still wrong.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use jiff::civil::Date;

use crate::revise::history;
use crate::store::decisions::{self, Act, Record};
use crate::store::item::Status;
use crate::store::root::Root;
use crate::store::source::Source;

pub(super) struct Retracted<'a> {
    root: &'a Root,
    /// The retracted sources by month, each month read when a hit first comes from it.
    months: RefCell<HashMap<Date, Rc<[Source]>>>,
}

impl<'a> Retracted<'a> {
    pub fn new(root: &'a Root) -> Self {
        Self { root, months: RefCell::default() }
    }

    /// The retracted sources of the month that `day` is in.
    pub fn around(&self, day: Option<Date>) -> Rc<[Source]> {
        let Some(month) = day.map(Date::first_of_month) else { return Rc::default() };
        self.months.borrow_mut().entry(month).or_insert_with(|| self.read(month)).clone()
    }

    /// Records that can't be read must not stop a search. `doctor` names them.
    fn read(&self, month: Date) -> Rc<[Source]> {
        let is_drop = |line: &str| line.contains(Act::Dropped.name());
        let records = decisions::load_months_of(self.root, &[month], is_drop).unwrap_or_default();
        let drops = records.into_iter().filter(|record| record.act == Act::Dropped);
        let latest = BTreeMap::from_iter(drops.map(|record| (record.id.clone(), record)));
        let was_wrong = |record: &Record| {
            let memory = record.before.first().and_then(history::read);
            memory.is_some_and(|memory| memory.corrected || memory.status == Status::Replaced)
        };
        latest.into_values().filter(was_wrong).flat_map(|record| record.from).collect()
    }
}
