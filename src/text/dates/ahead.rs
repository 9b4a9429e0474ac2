//! The dates that a statement looks ahead to, each with the word that leads to it.

use std::ops::Range;

use jiff::ToSpan;
use jiff::civil::Date;

use super::coming::{self, ComingDate};
use super::lead::{Lead, english_lead, lead_before};
use super::period::Setting;
use super::scanner::{Scanner, fold};
use super::stretch::starts_word;
use super::{DateError, Every, english, written};

/// The last characters of the verbs after which 到 means "until": 吃到, 出差到, 一直到.
const CHINESE_LASTING: &str = "直续吃服待住差假息用停闭院";
/// Chinese puts the time of day between a date and its 前.
const CHINESE_CLOCK: &str = "上下中午早晚班点半分一二两三四五六七八九十0123456789: ";

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct DateMention {
    pub first: Date,
    pub last: Date,
    pub lead: Lead,
    /// It runs from `first` to `last`. Otherwise it is some day between them.
    pub is_range: bool,
    /// It is only a weekday, which may mean every such day: "the bins go out on Monday".
    pub may_be_habit: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Ahead {
    pub mentions: Vec<DateMention>,
    pub every: Option<Every>,
    pub is_lunar: bool,
    /// A date that is ambiguous or impossible.
    pub unclear: Option<DateError>,
    /// The bytes of all that was read.
    spans: Vec<Range<usize>>,
    ends_in_weekday: bool,
}

impl Ahead {
    /// `today` is the day on which `text` was said.
    pub fn of(text: &str, today: Date) -> Self {
        let mut ahead = Self { is_lunar: coming::names_lunar_calendar(text), ..Self::default() };
        let (mut start, mut previous_end, mut in_code) = (0, None, false);
        while let Some(first) = text[start..].chars().next() {
            let (before, from) = text.split_at(start);
            in_code ^= first == '`';
            let is_inside_name = before.ends_with(['/', '\\', '_', '#', '@', '=', '$', '£', '€'])
                || before
                    .strip_suffix(['.', ':'])
                    .is_some_and(|it| it.ends_with(|c: char| c.is_ascii_digit()));
            let may_start = !in_code
                && !is_inside_name
                && starts_word(before, first)
                && !written::is_version(text, start);
            let (mut at, setting) = (Scanner::new(from), Setting { before, from, today });
            let Some(reading) =
                may_start.then(|| coming::read(&mut at, setting, ahead.is_lunar)).flatten()
            else {
                start += first.len_utf8();
                continue;
            };
            let end = text.len() - at.rest().len();
            let lead = lead(setting, &text[start..end], at.rest());
            let gap = previous_end.map(|previous| &text[previous..start]);
            let mut words = Scanner::new(&text[start..end]);
            let may_be_habit = matches!(reading, ComingDate::Weekday(_))
                || words.phrase("on ") && words.weekday().is_some() && words.rest().is_empty();
            if ahead.take(reading, lead, gap, may_be_habit) {
                previous_end = Some(end);
            }
            ahead.spans.push(start..end);
            start = end;
        }
        ahead
    }

    /// Adds a date, and returns whether it named any days. `gap` is the text since the last date.
    fn take(
        &mut self,
        reading: ComingDate,
        lead: Lead,
        gap: Option<&str>,
        may_be_habit: bool,
    ) -> bool {
        let is_weekday = matches!(reading, ComingDate::Weekday(_));
        let (first, last, is_range) = match reading {
            ComingDate::Weekday(day) => (day, day, false),
            ComingDate::Days(first, last) => (first, last, false),
            ComingDate::Range(first, last) => (first, last, true),
            ComingDate::Lunar(day) => {
                self.is_lunar = true;
                (day, day, false)
            }
            ComingDate::Lasting(last) => {
                self.mentions.push(DateMention {
                    first: last,
                    last,
                    lead: Lead::For,
                    is_range: false,
                    may_be_habit,
                });
                return true;
            }
            ComingDate::Repeats(every, day) => {
                self.every = Some(every);
                let Some(day) = day else { return false };
                self.mentions.push(DateMention {
                    first: day,
                    last: day,
                    lead: Lead::On,
                    is_range: false,
                    may_be_habit,
                });
                return true;
            }
            ComingDate::Unclear(error) => {
                self.unclear.get_or_insert(error);
                return false;
            }
        };
        let gap = gap.map(|gap| String::from_iter(gap.chars().map(fold)).replace("the", ""));
        let gap = gap.as_deref().map(|gap| gap.trim_matches([' ', ',', '(', ')']));
        let is_joined =
            matches!(gap, Some("to" | "until" | "till" | "through" | "-" | "~" | "至" | "到"));
        let follows_weekday = std::mem::replace(&mut self.ends_in_weekday, is_weekday);
        match (self.mentions.last_mut(), gap) {
            // "Monday to Friday" is a habit.
            (Some(_), _)
                if follows_weekday
                    && (is_joined && is_weekday || gap == Some("") && lead == Lead::Until) =>
            {
                self.mentions.pop();
                return false;
            }
            // "5 March next year".
            (Some(earlier), Some("" | "of")) if (last - first).get_days() > 360 => {
                let years = (first.year() - earlier.first.year()).years();
                (earlier.first, earlier.last) =
                    (earlier.first.saturating_add(years), earlier.last.saturating_add(years));
            }
            // "Friday, 13 March", or a date with its note. A weekday adds nothing to the date before it.
            (Some(earlier), Some("")) => {
                if !is_weekday {
                    earlier.first = if earlier.is_range { earlier.first } else { first };
                    earlier.last = last;
                }
                if matches!(lead, Lead::By | Lead::Until) {
                    earlier.lead = lead;
                }
            }
            (Some(earlier), _) if is_joined && earlier.first < last => {
                (earlier.last, earlier.is_range, earlier.lead) = (last, true, Lead::On);
            }
            _ => self.mentions.push(DateMention {
                first,
                last,
                lead: if is_range { Lead::On } else { lead },
                is_range,
                may_be_habit,
            }),
        }
        true
    }

    /// `text` with a gap where each date was, and without the word that led to it.
    pub fn rest_of(&self, text: &str) -> String {
        let is_lead = |word: &str| {
            english_lead(word).is_some_and(|_| word != "is" && word != "due")
                || ["the", "this", "next"].contains(&word)
        };
        let (mut rest, mut start) = (String::new(), 0);
        for span in &self.spans {
            let mut before = text[start..span.start].trim_end_matches([' ', '(', '（']);
            while let Some((head, _)) = before.rsplit_once(' ').filter(|(_, word)| is_lead(word)) {
                before = head;
            }
            rest += before;
            if Scanner::new(&text[span.clone()]).sees(&["due"]) {
                rest += " due";
            }
            let after = text[span.end..].trim_start_matches([')', '）']);
            let after = ["之前", "以前", "前"]
                .iter()
                .find_map(|word| after.strip_prefix(word))
                .unwrap_or(after);
            start = text.len() - after.len();
            start = start.min(
                self.spans
                    .iter()
                    .map(|it| it.start)
                    .find(|next| *next >= span.end)
                    .unwrap_or(start),
            );
        }
        rest + &text[start..]
    }
}

fn lead(setting: Setting, phrase: &str, after: &str) -> Lead {
    let own = phrase
        .split(' ')
        .next()
        .filter(|word| !word.eq_ignore_ascii_case("last"))
        .and_then(english_lead);
    let (before, mut after) = (setting.before.trim_end(), Scanner::new(after));
    after.skip(")");
    after.skip(CHINESE_CLOCK);
    match own.or(lead_before(before)) {
        // "The parcel that came on 3 May" names a day gone by, whatever the calendar says.
        None | Some(Lead::On | Lead::Until)
            if english::is_past(setting)
                && !before.ends_with(" to")
                && !before.ends_with(" for") =>
        {
            Lead::Since
        }
        Some(lead) => lead,
        None if after.sees(&["前", "之前", "以前", "内", "之内", "截止"])
            && !after.sees(&["前往", "前台"]) =>
        {
            Lead::By
        }
        None if before
            .strip_suffix(['到', '至'])
            .is_some_and(|verb| verb.ends_with(|c| CHINESE_LASTING.contains(c)))
            || after.sees(&["为止"]) =>
        {
            Lead::Until
        }
        None if before.ends_with(['从', '自'])
            || after.sees(&["起", "以来", "以后", "之后"]) && !after.sees(&["起飞", "起床"]) =>
        {
            Lead::Since
        }
        None => Lead::None,
    }
}
