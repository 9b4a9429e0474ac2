//! The small words of both languages, and what each does in a sentence.

use std::collections::HashMap;
use std::sync::LazyLock;

/// The most tokens in a phrase below.
pub(super) const LONGEST_PHRASE: usize = 5;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// Says nothing.
    Filler,
    /// Says nothing at the start of a clause: "Noted", "the user".
    Opener,
    /// Says nothing after the start: "her".
    Possessive,
    /// At the start of a clause, it puts something right: "actually".
    Correction,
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
    /// 改用: "use", as a change.
    Adopted,
    Past,
    Pending,
    /// "Waiting for".
    Awaits,
    /// 还没: both pending and denied.
    NotYet,
    And,
    /// "Because": what follows explains, and leaves what came before true.
    Aside,
    /// 所以.
    Result,
    /// One of several words for the same thing.
    Term(&'static str),
    /// A word that merely holds a small one: 不错, 重要.
    Plain,
}

pub(super) const HOME: &str = "<home>";
pub(super) const EMPLOYER: &str = "<employer>";

#[rustfmt::skip]
const ROLES: &[(Role, &str)] = &[
    (Role::Filler, "a|an|the|i|me|my|we|our|us|do|does|really|very|just|still|currently|please|that|\
        quite|always|recently|最近|刚|刚刚|definitely|successfully|i've|we've|yet|的|我|我们|咱们|很|非常|挺|真的|特别|比较|目前|一直|我还是|我家的|at some point|平时|其实|呢|啊|吧|\
        呀|哦|把|请|一下|一个|一只|成功|仍然"),
    (Role::Opener, "noted|note|remember|fyi|btw|by the way|ok|okay|got it|sure|so|well|oh|saved|\
        preference :|fact :|for the record|keep in mind|don't forget that|将|user|user's|owner|owner's|记住|记一下|记下了|\
        记住了|已记录|已记住|好的|收到|对了|备注|用户|主人"),
    (Role::Possessive, "his|her|their|its"),
    (Role::Correction, "actually|scratch that"),
    (Role::Not, "not|no|never|don't|dont|doesn't|doesnt|不|没|没有|从不|从来不|不要"),
    (Role::Ceased, "no longer|stopped|quit|gave up|given up|不再|再也不|戒了|戒掉"),
    (Role::Dislike, "hate|hates|dislike|dislikes|can't stand|讨厌"),
    (Role::Is, "is|are|am|i'm|im|we're|=|是|就是|叫|is scheduled for|is set for|is due on|is due by|is due|\
        定在|定于|安排在"),
    (Role::Was, "was|were|has been|have been|had been"),
    (Role::Changed, "now|anymore|any more|any longer|nowadays|these days|from now on|going forward|instead|new|\
        现在|如今|以后|今后|从今以后|从现在起|从现在开始|从今天起|新的"),
    (Role::Became, "changed to|switched to|rescheduled for|went up to|went down to|改在"),
    (Role::ChangedFrom, "changed from|switched from|migrated from|upgraded from|went from"),
    (Role::MovedTo, "moved to|moved back to|moved over to|moved house to"),
    (Role::MovedFrom, "moved from"),
    (Role::InsteadOf, "instead of|rather than|而不是"),
    (Role::Has(HOME), "live in|lives in|living in|based in|reside in|resides in|住在|我住|我住在|家在|家住|定居在"),
    (Role::Has(EMPLOYER), "work at|works at|working at|work for|works for|working for|就职于|任职于"),
    (Role::Has("name"), "is called|is named|am called"),
    (Role::Has("<called>"), "call me|i go by|叫我"),
    (Role::Took(HOME), "relocated to|现在住|现在住在|搬到|搬去|搬回|搬家到"),
    (Role::Took(EMPLOYER), "started working at|started a new job at|got a new job at|took a job at|\
        new job is at|changed jobs to|跳槽到|跳到|跳槽去|入职"),
    (Role::Adopted, "switched to using|改用|换用|改成用|决定改用"),
    (Role::Past, "did|already|了|已|已经"),
    (Role::Awaits, "waiting for|waiting on|awaiting|在等|还在等|正在等|等待|等着"),
    (Role::Pending, "need to|needs to|need|needs|have to|has to|must|should|will|i'll|we'll|going to|todo|pending|\
        plan to|plans to|want to|wants to|remember to|remind me to|remind me|don't forget to|yet to|waiting to|\
        don't let me forget to|i've got to|gotta|to do :|我得|\
        要|需要|还要|还得|还需|还需要|待|待办|记得|别忘了|提醒我|打算|计划|准备"),
    (Role::NotYet, "haven't|hasn't|not yet|have not|has not|还没|还没有|尚未|还未"),
    (Role::And, "and|&|和|并|并且|而且"),
    (Role::Aside, "because|since|which|so that|due to|因为|由于"),
    (Role::Result, ", so|所以"),
    (Role::Term("like"), "like|likes|love|loves|enjoy|enjoys|like to|likes to|love to|fond of|喜欢|喜爱|爱"),
    (Role::Term("prefer"), "prefer|prefers|would rather|i'd rather|偏好|更喜欢|偏爱"),
    (Role::Term("favorit"), "favourite|favorite|最喜欢|最爱"),
    (Role::Term("have"), "have|has|have got|has got|own|owns|有"),
    (Role::Term("use"), "use|uses|using|decided to use|decided on|decided to go with|settled on|we chose|\
        we're going with|we went with|用|使用|决定用|决定使用"),
    (Role::Term("at"), "at|in|on|在|hosted on|hosted in|hosted at|部署在|托管在"),
    (Role::Term("over"), "over|more than"),
    (Role::Term("name"), "name|named|名字"),
    (Role::Term(EMPLOYER), "employer"),
    (Role::Term("color"), "colour"),
    (Role::Term("cert"), "certificate|certificates"),
    (Role::Term("db"), "database|databases"),
    (Role::Term("config"), "configuration"),
    (Role::Term("repo"), "repository"),
    (Role::Term("timezon"), "time zone"),
    (Role::Term("also"), "as well|in addition"),
    (Role::Term("phone"), "phone number|mobile number|cell number|手机号|手机号码|电话号码"),
    (Role::Term("sec"), "seconds|secs"),
    (Role::Term("allerg"), "allergic|allergy"),
    (Role::Term("<finished>"), "done|finished|completed|完成|搞定|做完|办完|办好|弄好"),
    (Role::Term("<unsure>"), "maybe|might|perhaps|probably|may|could|would|if|whether|think|thinking|wish|not sure|要不要|\
        可能|也许|大概|或许|如果|要是|考虑|好像|吗|是不是|是否"),
    (Role::Term("1"), "one"), (Role::Term("2"), "two|两"), (Role::Term("3"), "three"), (Role::Term("4"), "four"),
    (Role::Term("5"), "five"), (Role::Term("6"), "six"), (Role::Term("7"), "seven"), (Role::Term("8"), "eight"),
    (Role::Term("9"), "nine"), (Role::Term("10"), "ten"),
    (Role::Plain, "不错|不过|不同|不锈钢|不仅|不少|但是|总是|还是|于是|重要|主要|只要|要求|摘要|纪要|概要|了解|为了|除了|目的|\
        的确|的士|招待|接待|期待|在线|正在|存在|不够|不行|将来|费用|信用|应用|可爱|爱人|爱好|所有|new york|new zealand|new jersey|\
        new delhi|the us"),
];

/// Stems of the verbs that give a thing another value: "raised the limit to 5".
pub(super) const CHANGES: &str = "chang move switch updat reschedul rais lower bump set reset increas reduc decreas \
    extend shorten push postpon delay shift upgrad downgrad migrat renam adjust drop cut doubl halv revert";
/// The same in Chinese, where 到, 成 or the like follows.
const CHINESE_CHANGES: &str = "改 换 变 调 挪 加 减 涨 降 升 设 迁 切 变更 更新 更改 更换 修改 调整 调大 调小 调高 调低 上调 下调 \
    提高 提升 降低 增加 减少 扩大 扩容 缩短 缩小 延长 推迟 延期 延后 顺延 提前 改期 升级 降级 设置 设定 迁移 切换 改名";

/// Irregular verbs: the plain form, then its past forms.
const IRREGULAR: &str = "send sent|pay paid|buy bought|write wrote written|make made|take took taken|get got gotten|\
    give gave given|go went gone|find found|build built|tell told|sell sold|bring brought|run ran|meet met|\
    see saw seen|speak spoke spoken|leave left|eat ate eaten|drink drank|drive drove driven|have had|\
    break broke|choose chose chosen|keep kept|lose lost|feed fed|rewrite rewrote rewritten|rebuild rebuilt";

pub(super) fn role(phrase: &str) -> Option<Role> {
    static TABLE: LazyLock<HashMap<String, Role>> = LazyLock::new(|| {
        let listed = ROLES.iter().flat_map(|&(role, phrases)| {
            phrases.split('|').map(move |phrase| (phrase.into(), role))
        });
        let became = CHINESE_CHANGES.split(' ').flat_map(|verb| {
            "到成为至回".chars().map(move |to| (format!("{verb}{to}"), Role::Became))
        });
        became.chain(listed).collect()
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
