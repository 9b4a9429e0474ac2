//! A plain request for discretion, in English or Chinese.
//!
//! A request is a clause in the imperative whose object is what was said: "this", "what I told
//! you", 这件事. Talk about recording other things has another subject or object.

use std::collections::HashMap;
use std::sync::{LazyLock, OnceLock};

use regex::Regex;

use super::Discretion;
use crate::text::languages::sections::DISCRETION;
use crate::text::words;

/// How much of each end of a long message is read. A request is not in the middle of a paste.
const END_BYTES: usize = 8 << 10;

/// What a message asks about itself, its reply and the exchanges around it.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct PrivacyRequest {
    pub discretion: Discretion,
    pub earlier: Earlier,
    pub later: Later,
    /// Whether the message ends an earlier, lasting request.
    pub resumes: bool,
    /// The clauses that are not part of the request, one to a line.
    pub matter: String,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) enum Earlier {
    #[default]
    Nothing,
    Exchange,
    Conversation,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Later {
    #[default]
    Nothing,
    Exchange,
    /// Until the owner ends it, or the conversation is over.
    Conversation,
    /// Until the owner ends it, however long that takes.
    UntilEnded,
}

/// Each class's pattern, by its name.
type Classes = HashMap<&'static str, (String, OnceLock<Regex>)>;

/// In `[discretion]`, a class is `name:` and then a regular expression on each line. `{name}` stands
/// for an earlier class, and the code asks for those with a capital. A class may go on in another language.
fn read(sections: &[&'static str]) -> Classes {
    let (mut classes, mut name) = (Classes::new(), "");
    for line in sections.iter().flat_map(|section| section.lines()) {
        if let Some(next) = line.strip_suffix(':') {
            name = next;
            continue;
        }
        let mut pattern = String::new();
        for piece in line.trim_start().split_inclusive('}') {
            let named = piece.strip_suffix('}').and_then(|piece| piece.rsplit_once('{'));
            match named.and_then(|(before, name)| Some((before, classes.get(name)?))) {
                Some((before, (class, _))) => pattern.extend([before, "(?:", class, ")"]),
                None => pattern += piece,
            }
        }
        let (class, _) = classes.entry(name).or_default();
        class.extend((!class.is_empty()).then_some('|'));
        *class += &pattern;
    }
    classes
}

/// Code, quoted lines and quotations are someone else's words, or only mentioned.
static QUOTED: LazyLock<Regex> = LazyLock::new(|| {
    let quoted = r#"(?s:```.*?```)|`[^`\n]*`|(?m:^ *>.*)|"[^"\n]*"|“[^”\n]*”|「[^」\n]*」"#;
    Regex::new(quoted).expect("the pattern is valid")
});

/// The pattern to try on a clause. One in ASCII is spared the cost of compiling the Chinese half.
fn phrases(class: &str, clause: &str) -> &'static Regex {
    static ENGLISH: LazyLock<Classes> = LazyLock::new(|| read(&[DISCRETION.english]));
    static BOTH: LazyLock<Classes> =
        LazyLock::new(|| read(&[DISCRETION.english, DISCRETION.chinese]));
    let (pattern, compiled) = if clause.is_ascii() { &ENGLISH[class] } else { &BOTH[class] };
    compiled.get_or_init(|| {
        Regex::new(&pattern.replace(r"\b", r"(?-u:\b)")).expect("the phrases are valid")
    })
}

fn is(class: &str, clause: &str) -> bool {
    phrases(class, clause).is_match(clause)
}

impl PrivacyRequest {
    pub fn in_text(text: &str) -> Self {
        let text = QUOTED.replace_all(&both_ends(text), "\nquotation\n").into_owned();
        let clauses = clauses(&text);
        let mut request = Self::default();
        if !clauses.iter().any(|(_, clause)| is("Cue", clause)) {
            return Self { matter: text, ..request };
        }
        let mut follows_request = false;
        // Each request, with whether anything of substance was said before it.
        let mut asking: Vec<(&str, bool)> = Vec::new();
        let (mut has_matter, mut retracts, mut spans) = (false, None, Vec::new());
        for (written, clause) in &clauses {
            let found = |class: &str| phrases(class, clause).find(clause);
            let asked = (found("Unrecorded").map(|found| (Discretion::Unrecorded, found)))
                .or_else(|| found("Private").map(|found| (Discretion::Private, found)));
            if is("Resumes", clause) {
                (request.resumes, request.discretion) = (true, Discretion::Open);
                asking.clear();
            } else if let Some((discretion, found)) = asked {
                request.discretion = request.discretion.max(discretion);
                let rest = [&clause[..found.start()], &clause[found.end()..]].map(str::trim);
                spans.extend(rest.into_iter().filter(|rest| is("Span", rest)));
                let [before, after] = rest.map(|rest| !is("Filler", rest) && !is("Span", rest));
                asking.push((found.as_str().trim(), has_matter || before));
                (has_matter, follows_request) = (has_matter || before || after, true);
                request.matter.extend((before || after).then(|| format!("{written}\n")));
            } else if is("Retracts", clause) {
                retracts = Some((clause.as_str(), has_matter));
            } else if is("Span", clause) && (follows_request || asking.is_empty()) {
                spans.push(clause.as_str());
            } else if !is("Filler", clause) {
                // "Forget what I said, use the other port" is a correction.
                (has_matter, retracts, follows_request) = (true, None, false);
                spans.retain(|_| !asking.is_empty());
                request.matter += &format!("{written}\n");
            }
        }
        if let Some(retraction) = retracts {
            request.discretion = Discretion::Unrecorded;
            asking.push(retraction);
        }
        if !asking.is_empty() {
            let announces = text.trim_end().ends_with([':', '：']);
            request.set_reach(&asking, &spans, has_matter, announces);
        }
        request
    }

    fn set_reach(
        &mut self,
        asking: &[(&str, bool)],
        spans: &[&str],
        has_matter: bool,
        announces: bool,
    ) {
        let clauses = || asking.iter().map(|(clause, _)| *clause).chain(spans.iter().copied());
        let says = |class: &str| clauses().any(|clause| is(class, clause));
        let points_back =
            |(clause, follows_matter): &(&str, bool)| !follows_matter && is("Back", clause);
        let looks_back = asking.iter().any(points_back);
        self.later = match () {
            () if says("UntilEnded") => Later::UntilEnded,
            () if says("Lasting") || says("Conversation") => Later::Conversation,
            () if has_matter || looks_back => Later::Nothing,
            () if says("Switch") => Later::Conversation,
            () if announces || says("Ahead") || says("Either") => Later::Exchange,
            () => Later::Nothing,
        };
        self.earlier = match () {
            () if says("Conversation") && !says("Lasting") => Earlier::Conversation,
            () if looks_back
                || !has_matter
                    && (self.later == Later::Nothing
                        || self.later == Later::Exchange && !announces && says("Either")) =>
            {
                Earlier::Exchange
            }
            () => Earlier::Nothing,
        };
    }
}

fn both_ends(text: &str) -> String {
    if text.len() <= 2 * END_BYTES {
        return text.into();
    }
    let head = &text[..text.floor_char_boundary(END_BYTES)];
    format!("{head}\n{}", &text[text.ceil_char_boundary(text.len() - END_BYTES)..])
}

/// Each clause as written, and as the patterns spell it: in lower case and simplified Chinese, with
/// no apostrophes and with a space for any other mark.
fn clauses(text: &str) -> Vec<(&str, String)> {
    let pieces = text.split(|c| ".,;:!?()[]\n—–…~。，、；：！？（）【】～".contains(c));
    let spelt = |piece: &str| {
        let plain = piece.to_lowercase().replace(['\'', '’', '*', '_'], "");
        let is_gap = |c: char| !c.is_alphanumeric();
        let words = Vec::from_iter(plain.split(is_gap).filter(|word| !word.is_empty()));
        words::simplified(&words.join(" ")).to_string()
    };
    let pieces = pieces.flat_map(|piece| piece.split(" - "));
    pieces.map(|piece| (piece, spelt(piece))).filter(|(_, clause)| !clause.is_empty()).collect()
}
