//! The small words of both languages, and what each does in a sentence.

use std::collections::HashMap;
use std::sync::LazyLock;

/// The most tokens in a phrase below.
pub(super) const LONGEST_PHRASE: usize = 4;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// Says nothing.
    Filler,
    /// Says nothing at the start of a clause: "Noted", "the user".
    Opener,
    /// Says nothing after the start: "her".
    Possessive,
    Not,
    /// "No longer".
    Ceased,
    Dislike,
    Is,
    Was,
    /// "Now".
    Changed,
    /// "Changed to".
    Became,
    /// "Changed from".
    ChangedFrom,
    /// As the last two, but a person may have moved house.
    MovedTo,
    MovedFrom,
    InsteadOf,
    /// "Lives in" and "works at", which give the named attribute a value.
    Has(&'static str),
    /// 搬到 and "joined", which change it.
    Took(&'static str),
    Past,
    Pending,
    /// 还没: both pending and denied.
    NotYet,
    And,
    /// "Because": what follows explains, and leaves what came before true.
    Aside,
    /// One of several words for the same thing.
    Term(&'static str),
    /// A word that merely holds a small one: 不错, 重要.
    Plain,
}

pub(super) const HOME: &str = "<home>";
pub(super) const EMPLOYER: &str = "<employer>";

#[rustfmt::skip]
const ROLES: &[(Role, &str)] = &[
    (Role::Filler, "a|an|the|i|me|my|we|our|us|do|does|really|very|just|still|currently|actually|please|that|\
        quite|always|recently|最近|刚|刚刚|definitely|successfully|i've|we've|yet|的|我|我们|咱们|很|非常|挺|真的|特别|比较|目前|其实|呢|啊|吧|\
        呀|哦|把|请|一下|一个|一只|成功|仍然"),
    (Role::Opener, "noted|note|remember|fyi|btw|by the way|ok|okay|got it|sure|so|well|oh|saved|\
        preference :|fact :|update :|correction :|更新 :|更正|for the record|keep in mind|as i said|user|user's|owner|owner's|记住|记一下|记下了|\
        记住了|已记录|已记住|好的|收到|对了|备注|用户|主人"),
    (Role::Possessive, "his|her|their|its"),
    (Role::Not, "not|no|never|don't|dont|doesn't|doesnt|不|没|没有|从不|从来不|不要|不用"),
    (Role::Ceased, "no longer|stopped|quit|gave up|given up|不再|再也不|戒了|戒掉"),
    (Role::Dislike, "hate|hates|dislike|dislikes|can't stand|讨厌"),
    (Role::Is, "is|are|am|i'm|im|we're|=|是|就是|叫"),
    (Role::Was, "was|were|has been|have been|had been"),
    (Role::Changed, "now|anymore|any more|any longer|nowadays|these days|from now on|going forward|instead|new|\
        现在|如今|以后|今后|从今以后|新的"),
    (Role::Became, "changed to|switched to|updated to|rescheduled to|rescheduled for|pushed to|\
        postponed to|raised to|lowered to|increased to|reduced to|went up to|upgraded to|renamed to|改成|改为|\
        改到|改在|换成|换到|换为|变成|变为|变更为|更新为|修改为|调整为|调整到|调到|挪到|推迟到|提前到|涨到|降到|升级到"),
    (Role::ChangedFrom, "changed from|switched from|migrated from|upgraded from|went from"),
    (Role::MovedTo, "moved to|moved back to|moved house to"),
    (Role::MovedFrom, "moved from"),
    (Role::InsteadOf, "instead of|rather than|而不是"),
    (Role::Has(HOME), "live in|lives in|living in|based in|reside in|resides in|住在|我住|我住在|家在|家住|定居在"),
    (Role::Has(EMPLOYER), "work at|works at|working at|work for|works for|working for|就职于|任职于"),
    (Role::Has("name"), "is called|is named|am called"),
    (Role::Has("<called>"), "call me|叫我"),
    (Role::Took(HOME), "relocated to|现在住|现在住在|搬到|搬去|搬家到"),
    (Role::Took(EMPLOYER), "started working at|跳槽到|跳槽去|入职"),
    (Role::Past, "did|already|了|已|已经"),
    (Role::Pending, "need to|needs to|needs|have to|has to|must|should|will|i'll|we'll|going to|todo|pending|\
        plan to|plans to|want to|wants to|remember to|remind me to|don't forget to|yet to|waiting to|waiting for|\
        要|需要|还要|还得|还需|还需要|待|待办|记得|别忘了|提醒我|打算|计划|准备"),
    (Role::NotYet, "haven't|hasn't|not yet|have not|has not|还没|还没有|尚未|还未"),
    (Role::And, "and|&|和|并|并且|而且"),
    (Role::Aside, "because|which|so that|因为|所以"),
    (Role::Term("like"), "like|likes|love|loves|enjoy|enjoys|fond of|喜欢|喜爱|爱"),
    (Role::Term("prefer"), "prefer|prefers|偏好|更喜欢|偏爱"),
    (Role::Term("favorit"), "favourite|favorite|最喜欢|最爱"),
    (Role::Term("have"), "have|has|have got|has got|own|owns|有"),
    (Role::Term("use"), "use|uses|using|用|使用"),
    (Role::Term("at"), "at|in|on|在"),
    (Role::Term("over"), "over|more than"),
    (Role::Term("name"), "name|named|名字"),
    (Role::Term("color"), "colour"),
    (Role::Term("cert"), "certificate|certificates"),
    (Role::Term("db"), "database|databases"),
    (Role::Term("config"), "configuration"),
    (Role::Term("repo"), "repository"),
    (Role::Term("timezon"), "time zone"),
    (Role::Term("sec"), "seconds|secs"),
    (Role::Term("allerg"), "allergic|allergy"),
    (Role::Term("<finished>"), "done|finished|completed|完成|搞定|做完|办完|办好|弄好"),
    (Role::Term("<unsure>"), "maybe|might|perhaps|probably|may|could|would|if|whether|think|thinking|wish|\
        可能|也许|大概|或许|如果|要是|考虑|好像|吗|是不是|是否"),
    (Role::Term("1"), "one"), (Role::Term("2"), "two|两"), (Role::Term("3"), "three"), (Role::Term("4"), "four"),
    (Role::Term("5"), "five"), (Role::Term("6"), "six"), (Role::Term("7"), "seven"), (Role::Term("8"), "eight"),
    (Role::Term("9"), "nine"), (Role::Term("10"), "ten"),
    (Role::Plain, "不错|不过|不同|不锈钢|不仅|不少|但是|总是|还是|于是|重要|主要|只要|要求|摘要|纪要|概要|了解|为了|除了|目的|\
        的确|的士|招待|接待|期待|在线|正在|存在|费用|信用|应用|可爱|爱人|爱好|所有|new york|new zealand|new jersey|\
        new delhi|the us"),
];

/// Irregular verbs: the plain form, then its past forms.
const IRREGULAR: &str = "send sent|pay paid|buy bought|write wrote written|make made|take took taken|get got gotten|\
    give gave given|go went gone|find found|build built|tell told|sell sold|bring brought|run ran|meet met|\
    see saw seen|speak spoke spoken|leave left|eat ate eaten|drink drank|drive drove driven|have had|\
    break broke|choose chose chosen|keep kept|lose lost|feed fed|rewrite rewrote rewritten|rebuild rebuilt";

pub(super) fn role(phrase: &str) -> Option<Role> {
    static TABLE: LazyLock<HashMap<&str, Role>> = LazyLock::new(|| {
        ROLES
            .iter()
            .flat_map(|&(role, phrases)| phrases.split('|').map(move |phrase| (phrase, role)))
            .collect()
    });
    TABLE.get(phrase).copied()
}

/// The plain form of an irregular verb in the past.
pub(super) fn present_of(word: &str) -> Option<&'static str> {
    static TABLE: LazyLock<HashMap<&str, &str>> = LazyLock::new(|| {
        let verbs = IRREGULAR.split('|').filter_map(|verb| verb.split_once(' '));
        verbs.flat_map(|(present, past)| past.split(' ').map(move |form| (form, present))).collect()
    });
    TABLE.get(word).copied()
}
