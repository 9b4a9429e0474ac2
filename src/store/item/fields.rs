//! The labelled lines of an item's file.

use crate::messages::Language;
use crate::text::vocabulary::vocabulary;

vocabulary! {
    pub(super) enum Field as "field" {
        Type = "type" | "kind" | "类型",
        Source = "source" | "来源",
        Date = "date" | "created" | "日期" | "时间",
        Confidence = "confidence" | "置信度",
        Tags = "tags" | "tag" | "标签",
        Project = "project" | "项目",
        Due = "due" | "due date" | "deadline" | "到期" | "到期日" | "截止" | "截止日期",
        Every = "every" | "repeats" | "重复",
        Mentioned = "last mentioned" | "最近提及",
        Expires = "expires" | "expiry" | "expiry date" | "expiration" | "expiration date" | "过期日期" | "过期" | "过期时间",
        Content = "content" | "text" | "内容",
        Links = "links" | "link" | "related" | "关联",
        Status = "status" | "状态",
        Replaces = "replaces" | "取代",
        ReplacedBy = "replaced by" | "被取代",
        ClosedBy = "closed by" | "完成依据",
        ConflictsWith = "conflicts with" | "冲突",
        Cites = "cites" | "出处",
    }
}

impl Field {
    pub(super) fn label(self, language: Language) -> &'static str {
        let (english, chinese) = match self {
            Self::Type => ("Type", "类型"),
            Self::Source => ("Source", "来源"),
            Self::Date => ("Date", "日期"),
            Self::Confidence => ("Confidence", "置信度"),
            Self::Tags => ("Tags", "标签"),
            Self::Due => ("Due", "到期"),
            Self::Every => ("Every", "重复"),
            Self::Mentioned => ("Last mentioned", "最近提及"),
            Self::Expires => ("Expires", "过期日期"),
            Self::Content => ("Content", "内容"),
            Self::Links => ("Links", "关联"),
            Self::Status => ("Status", "状态"),
            Self::Replaces => ("Replaces", "取代"),
            Self::ReplacedBy => ("Replaced by", "被取代"),
            Self::Project => ("Project", "项目"),
            Self::ClosedBy => ("Closed by", "完成依据"),
            Self::ConflictsWith => ("Conflicts with", "冲突"),
            Self::Cites => ("Cites", "出处"),
        };
        language.pick(english, chinese)
    }
}
