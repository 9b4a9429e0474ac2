//! Words that frame a question or a request, and say nothing of its subject.

use std::ops::Range;

/// Longer ones first. Those marked `false` only look like one, and stay.
#[rustfmt::skip]
const CHINESE_FRAMES: &[(&str, bool)] = &[
    ("目的", false), ("的士", false), ("了解", false), ("在哪里", true), ("在哪儿", true), ("在哪", true),
    ("现在", true), ("目前", true), ("什么时候", true), ("为什么", true), ("是什么", true),
    ("什么", true), ("哪一天", true), ("哪一", true), ("哪些", true), ("哪个", true), ("哪里", true), ("哪儿", true),
    ("哪位", true), ("哪种", true), ("哪", true), ("多少", true), ("多久", true), ("怎么样", true), ("怎么", true),
    ("怎样", true), ("如何", true), ("是否", true), ("请问", true), ("具体", true), ("分别", true), ("以下", true),
    ("几点", true), ("几号", true), ("几岁", true), ("谁", true), ("啥", true), ("吗", true), ("呢", true), ("的", true), ("了", true),
];

/// Where Chinese question words and particles stand. Notes seldom have them, so left in they would count as rare.
pub(super) fn chinese_frames(text: &str) -> Vec<Range<usize>> {
    let mut frames = Vec::new();
    let mut next = 0;
    for (start, _) in text.match_indices(|c: char| !c.is_ascii()) {
        if start >= next
            && let Some((word, is_frame)) =
                CHINESE_FRAMES.iter().find(|(word, _)| text[start..].starts_with(word))
        {
            next = start + word.len();
            frames.extend(is_frame.then_some(start..next));
        }
    }
    frames
}

/// The "kind" of "what kind of tea", by its stem.
#[rustfmt::skip]
pub(super) fn is_english_frame(stem: &str) -> bool {
    matches!(stem,
        "kind" | "type" | "sort" | "mention" | "mani" | "much" | "often" | "long" | "describ" | "accord" | "say"
        | "someth" | "other" | "more" | "most" | "own" | "same" | "over" | "off" | "done" | "onc" | "pleas" | "remind"
    )
}

/// A stem or character that any prompt might hold. It is searched for, but is no reason to recall anything.
#[rustfmt::skip]
pub(super) fn is_small_talk(term: &str) -> bool {
    matches!(term,
        "hey" | "hi" | "hello" | "bye" | "thank" | "thx" | "ok" | "okay" | "yes" | "yeah" | "yep" | "nope" | "sure"
        | "great" | "good" | "nice" | "cool" | "perfect" | "awesom" | "fine" | "right" | "sound" | "sorri" | "lol"
        | "haha" | "morn" | "night" | "continu" | "go" | "ahead" | "tell" | "give" | "write" | "explain" | "show"
        | "make" | "help" | "need" | "want" | "know" | "like" | "use" | "tri" | "let" | "get" | "again" | "better"
        | "even" | "anoth" | "way" | "detail" | "list" | "exampl" | "creat" | "generat" | "answer" | "question"
        | "best" | "thing" | "new" | "one" | "lot" | "realli" | "think" | "see" | "look" | "rememb" | "suggest"
        | "recommend" | "idea" | "anyth" | "don" | "didn" | "doesn" | "isn"
    ) || !term.is_ascii() && CHINESE_SMALL_TALK.contains(term)
}

const CHINESE_SMALL_TALK: &str = "我你您他她它们咱这那是在有和与跟给把被对就都也还又再很太不没好吧啊呀哦嗯哈嘛\
    谢请帮想要能会可以该应一个下些点么写做说讲看来去继续行得着过搞辛苦";

/// Small talk whose characters mean something in other words, as the 觉 of 觉得 does in 睡觉.
const CHINESE_SMALL_WORDS: &str = "觉得 感觉 认为 知道 明白 记住 记得 想起 想不起 告诉 试试 找找 问问 等等 等下 稍等 \
    这样 那样 算了 不用 需要 不错 漂亮 完美 厉害 抱歉 对不起 早安 晚安 再见 改天 回头 \
    估计 大概 到底 其实 已经 终于 一直 还是 但是 不过 然后 所以 因为 如果 自己 真的 特别 非常 有点 \
    问题 回答 解释 生成 详细 简单 举例 例子 建议 推荐 东西 事情 办法";

/// Where such words stand, in order of their ends.
pub(super) fn chinese_small_words(text: &str) -> Vec<Range<usize>> {
    let words = CHINESE_SMALL_WORDS.split(' ');
    let found = words.flat_map(|word| text.match_indices(word));
    let mut spans = Vec::from_iter(found.map(|(start, word)| start..start + word.len()));
    spans.sort_by_key(|span| span.end);
    spans
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_particle_inside_a_word_is_no_frame() {
        let text = "这次的目的地是什么";
        let frames: Vec<_> =
            chinese_frames(text).into_iter().map(|span| (span.start, &text[span])).collect();
        assert_eq!(frames, [(6, "的"), (18, "是什么")]);
    }
}
