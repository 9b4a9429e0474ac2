//! Recognises a question about a time or about open tasks, by its having no other subject.

use jiff::civil::Date;

use crate::search::SearchRequest;
use crate::text::dates::{self, Stretch};
use crate::text::languages::Phrases;

/// A longer query has a subject, whatever else it says.
const MOST_BYTES: usize = 200;
/// The classes of the words that name no subject.
const FRAME: [&str; 7] =
    ["filler", "link", "common", "courtesy", "interrogative", "framing", "lately"];

#[derive(Debug, PartialEq)]
pub(crate) struct SurveyQuestion {
    pub about: About,
    /// It says "I" or "my", and so reaches past a project.
    pub is_about_owner: bool,
}

#[derive(Debug, PartialEq)]
pub(crate) enum About {
    /// What happened in each of these times. A time with no year has a range for every year.
    Times(Vec<Vec<(Date, Date)>>),
    /// What happened lately.
    Lately,
    Open(Open),
}

#[derive(Debug, PartialEq)]
pub(crate) struct Open {
    /// What the tasks should be about. It is empty if any will do.
    pub subject: String,
    /// The last day that is asked about.
    pub until: Option<Date>,
    /// It asks what is due or planned, and does not speak of tasks.
    pub is_calendar: bool,
}

impl SurveyQuestion {
    /// `None` if the query is about a subject, as most are.
    pub fn of(request: &SearchRequest, today: Date) -> Option<Self> {
        let text = request.query.as_str();
        if text.len() > MOST_BYTES || request.is_listing() || request.being_typed || request.all {
            return None;
        }
        let phrases = Phrases::of(text);
        if !phrases.has_any(&["doings", "review", "tasks", "undone", "calendar"]) {
            return None;
        }
        let looks_back = phrases.has_any(&["past", "review", "looking-back"]);
        let mut times =
            if looks_back { dates::recalled(text, today) } else { dates::stretches(text, today) };
        times.retain(|time| !time.is_subject);
        // A search is a question in any wording, and a prompt only if it is worded as one.
        let asks = !request.only_relevant || phrases.has("interrogative");
        let wording = Wording { text, phrases, times, today, asks };
        let about = wording.open().map(About::Open).or_else(|| wording.past())?;
        Some(Self { about, is_about_owner: wording.phrases.has("owner") })
    }
}

struct Wording<'a> {
    text: &'a str,
    phrases: Phrases,
    times: Vec<Stretch>,
    today: Date,
    asks: bool,
}

impl Wording<'_> {
    fn past(&self) -> Option<About> {
        let asks = self.phrases.has("review") || self.asks && self.phrases.has("doings");
        if !asks || !self.rest(&["doings", "review", "tasks"]).is_empty() {
            return None;
        }
        if self.times.is_empty() {
            return self.phrases.has("lately").then_some(About::Lately);
        }
        Some(About::Times(self.times.iter().map(|time| time.days.clone()).collect()))
    }

    fn open(&self) -> Option<Open> {
        let phrases = &self.phrases;
        let is_all = |holds: fn(&(Date, Date), Date) -> bool| {
            let mut days = self.times.iter().flat_map(|time| &time.days);
            !self.times.is_empty() && days.all(|days| holds(days, self.today))
        };
        let is_ahead = is_all(|(first, _), today| *first > today);
        let is_behind = is_all(|(_, last), today| *last < today);
        let of_tasks = phrases.has("undone") || phrases.has("tasks") && !phrases.has("doings");
        let is_calendar =
            phrases.has("calendar") && !is_behind || is_ahead && phrases.has("doings");
        let subject = self.rest(&["tasks", "undone", "calendar", "doings"]);
        // "Open tasks" asks as well as a question does.
        let is_bare =
            phrases.has("tasks") && phrases.half_words_outside(&["tasks", "undone", "owner"]) == 0;
        let is_asked = (of_tasks || is_calendar) && (self.asks || is_bare);
        // "Which port is open?" and "what was left?" have only the words of such a question.
        let is_plain = subject.is_empty() || phrases.has("tasks");
        let ends = |time: &Stretch| {
            time.days.iter().map(|(_, last)| *last).find(|last| *last >= self.today)
        };
        let until = self.times.iter().filter_map(ends).max();
        (is_asked && is_plain).then_some(Open { subject, until, is_calendar: !of_tasks })
    }

    /// The text without its times, its frame and the phrases of these classes.
    fn rest(&self, classes: &[&str]) -> String {
        let classes = [&FRAME, classes].concat();
        let (mut rest, mut end) = (String::new(), 0);
        for word in self.phrases.words_outside(&classes) {
            if !self.times.iter().any(|time| time.span.contains(&word.span.start)) {
                rest.extend((word.span.start > end && end > 0).then_some(' '));
                rest += &self.text[word.span.clone()];
                end = word.span.end;
            }
        }
        rest
    }
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;

    /// Today is Wednesday 2026-03-04.
    fn about(prompt: &str) -> Option<About> {
        let request = SearchRequest { only_relevant: true, ..SearchRequest::new(prompt) };
        SurveyQuestion::of(&request, date(2026, 3, 4)).map(|question| question.about)
    }

    /// Fails with all of the prompts that were misread.
    #[track_caller]
    fn assert_all(prompts: &str, holds: impl Fn(Option<About>) -> bool) {
        let misread = prompts.split('|').map(str::trim).filter(|prompt| !holds(about(prompt)));
        assert_eq!(Vec::from_iter(misread), [""; 0]);
    }

    #[test]
    fn a_question_with_only_a_time_is_about_that_time() {
        assert_all(
            "What did we get done yesterday?|what was I up to on Monday|Anything happen last night?|\
            Give me a quick recap of last week|summarize February|what have I done today so far|\
            Can you remind me what we talked about two days ago?|yesterday's summary please|\
            What did I work on between February 2 and February 5?|what went on over the past 3 days|\
            which tasks did I finish last week?|What did we do this morning?|how did last week go|\
            tell me about yesterday|what did I do last weekend|what did you do on 2026-02-11|\
            我前天都干了些啥|2月11号发生了什么事？|帮我总结一下上个月的工作|这周完成了哪些任务|\
            昨晚我们聊了什么|今天上午忙了些什么|回顾一下上周|上週五做了什麼|周一干嘛了|昨天有什么进展",
            |about| matches!(about, Some(About::Times(_))),
        );
        assert_all("what have we been working on lately?|最近都在忙什么", |about| {
            about == Some(About::Lately)
        });
    }

    #[test]
    fn a_question_about_what_is_open_is_known_in_any_wording() {
        assert_all(
            "which tasks are still open?|show my todo list|open tasks|What's left to do?|to-dos|\
            anything outstanding?|What do I still need to do this week?|what's on my plate|\
            Do I have any unfinished work?|what haven't I finished yet|what should I work on today|\
            is anything overdue|what's due next week?|what am I doing tomorrow|What's pending?|\
            what do I have on tomorrow?|list all pending action items|\
            待办|还有什么事情没做完？|列一下我的待办事项|今天要做什么|有哪些未完成的任务|还剩啥没干|\
            下周有什么安排|有什么快到期的吗|看看任务清单|明天干什么|我手头还有哪些活儿",
            |about| matches!(about, Some(About::Open(open)) if open.subject.is_empty()),
        );
        for (prompt, subject) in
            [("any open tasks for the shed roof?", "shed roof"), ("搬家还有哪些待办", "搬家")]
        {
            assert!(matches!(about(prompt), Some(About::Open(open)) if open.subject == subject));
        }
    }

    #[test]
    fn other_prompts_with_those_words_are_neither() {
        assert_all(
            "How are you today?|done for today|see you tomorrow|yesterday|I have to do it|do the task|\
            what did the roofer do yesterday?|which port is open|what can you do|what should I do?|\
            add a todo to the parser|summarize this|what day is it today|what happened?|\
            今天做完了|今天几号|明天见|继续任务|昨天修屋顶花了多少|你能做什么|总结一下|我要做",
            |about| about.is_none(),
        );
    }
}
