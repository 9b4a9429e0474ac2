//! What sort of thing a captured or logged memory is, and the headings of a log that say so.

use crate::messages::Language;
use crate::text::vocabulary::vocabulary;
use crate::text::words;

vocabulary! {
    /// What a captured or logged memory is. The last two become items; the rest go to the daily log.
    #[non_exhaustive]
    pub enum Category as "category" {
        /// Finished work.
        Done = "done" | "completed" | "完成" | "今日完成" | "已完成" | "完成事项" | "done today",
        /// Something settled.
        Decision = "decision" | "decisions" | "决策" | "决定" | "重要决定" | "key decisions",
        /// Something found out.
        Finding = "finding" | "findings" | "发现",
        /// What a mistake taught.
        Lesson = "lesson" | "lessons" | "教训" | "教训/发现" | "经验教训" | "lessons learned"
            | "lesson learned" | "learnings",
        /// A changed setting.
        Config = "config" | "config changes" | "settings" | "配置" | "配置变更",
        /// Something still open.
        Pending = "pending" | "todo" | "open" | "待确认" | "待办" | "待办事项"
            | "todos" | "to do" | "to-do" | "next steps" | "action items" | "open items" | "open loops"
            | "follow-ups" | "follow ups" | "明日计划" | "跟进事项" | "待跟进",
        /// How the owner wants things.
        Preference = "preference" | "preferences" | "偏好",
        /// A lasting fact.
        Fact = "fact" | "facts" | "事实",
    }
}

impl Category {
    /// The category's heading in a log. The Chinese headings match xiazun's logs.
    #[doc(hidden)]
    pub fn heading(self, language: Language) -> &'static str {
        let (english, chinese) = match self {
            Self::Done => ("Done", "今日完成"),
            Self::Decision => ("Decisions", "决策"),
            Self::Finding => ("Findings", "发现"),
            Self::Lesson => ("Lessons", "教训/发现"),
            Self::Config => ("Config", "配置变更"),
            Self::Pending => ("Pending", "待确认"),
            Self::Preference => ("Preferences", "偏好"),
            Self::Fact => ("Facts", "事实"),
        };
        language.pick(english, chinese)
    }

    /// Reads past decoration and remarks, as in `✅ Done` or `决策（10:15 新增）`.
    pub(crate) fn from_heading(heading: &str) -> Option<Self> {
        let name = heading.split(['(', '（', ':', '：']).next()?;
        let name =
            words::simplified(name.trim_matches(|c: char| !c.is_alphabetic())).to_lowercase();
        let list = name.trim_end_matches(" list").trim_end_matches("清单").trim_end_matches("列表");
        // As in "Noor's to-dos" or 明天的待办. Only to-dos match by suffix: the other categories' names
        // end too many unrelated headings.
        let is_to_do = ["todo", "to do", "to-do", "待办", "待办事项"].iter().any(|word| {
            list.trim_end_matches('s').strip_suffix(word).is_some_and(|whose| {
                whose.is_empty()
                    || ["'s ", "’s ", "s' ", "my ", "的", "日", "天", "周"]
                        .iter()
                        .any(|end| whose.ends_with(end))
            })
        });
        Self::named(&name).or(is_to_do.then_some(Self::Pending))
    }
}
