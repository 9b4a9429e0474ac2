//! What a heading says about the lines under it. A bullet under "Still to do" needs no telling word.

/// In characters. A longer line that ends in a colon is a sentence.
const LONGEST_HEADING: usize = 32;
/// The first that matches wins: "Not done" is open, though it holds "done".
const HEADINGS: [(Section, &str); 5] = [
    (
        Section::Open,
        "not done|to do|todo|follow|remaining|next step|blocked|outstanding|open item|left|pending|\
        action item|遗留|后续|待办|待处理|未完成|没做|阻塞|下一步|剩余",
    ),
    (Section::Checks, "verif|testing|tests|checks|validation|验证|测试|自测"),
    (
        Section::Cause,
        "cause|diagnosis|finding|found|problem|issue|what happened|根因|原因|排查|发现|问题|结论",
    ),
    (
        Section::Work,
        "change|done|completed|summary|fix|result|i did|改动|变更|修改|完成|总结|修复|结果",
    ),
    (Section::Ideas, "option|plan|suggest|recommend|risk|nit|tip|step|方案|计划|建议|风险|步骤"),
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Section {
    #[default]
    None,
    Work,
    Cause,
    Checks,
    Open,
    Ideas,
    Other,
}

impl Section {
    /// The section that the line starts, if it is a heading, in bold, or a label such as "Done:".
    pub fn opened_by(line: &str) -> Option<Self> {
        let is_bold = line.starts_with("**") && line.ends_with("**") && !line.contains(['.', '。']);
        let is_label =
            (is_bold || line.ends_with([':', '：'])) && line.chars().count() <= LONGEST_HEADING;
        (is_heading(line) || is_label).then(|| {
            let lower = line.to_lowercase();
            let named =
                |(_, words): &&(Self, &str)| words.split('|').any(|one| lower.contains(one));
            HEADINGS.iter().find(named).map_or(Self::Other, |(section, _)| *section)
        })
    }
}

pub(super) fn is_heading(line: &str) -> bool {
    line.starts_with('#') && line.trim_start_matches('#').starts_with(' ')
}
