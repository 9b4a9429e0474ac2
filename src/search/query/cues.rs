//! What a query's small words say about the answer that it wants.

/// One side of a conversation with an agent.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Party {
    Owner,
    Assistant,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Tense {
    /// "Where did we use to meet?"
    Past,
    /// "Where do we meet?"
    Plain,
    /// "Where do we meet now?"
    Latest,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Cues {
    pub asks_when: bool,
    pub tense: Tense,
    /// Who will have said the answer.
    pub party: Option<Party>,
    /// It speaks of the asker's own life, or of an earlier conversation.
    pub is_personal: bool,
    /// It orders a piece of work: "write…", "translate…".
    pub is_order: bool,
}

const WHEN: &str =
    "when|how long|what year|which year|what month|which month|what day|which day|what date";
const LATEST: &str = "now|current|currently|latest|newest|nowadays|these days|still|most recent|most recently|\
    现在|目前|最新|当前|如今|最近一次";
const PAST: &str = "did|was|were|had|used to|first|originally|previous|previously|before|old|\
    曾|以前|之前|原来|最初|首次|第一次|当时";
const ASSISTANT: &str = "did you|you said|you say|you told|you gave|you wrote|you made|you suggested|you recommended|\
    you mentioned|you listed|you explained|you provided|you shared|your answer|your suggestion|your advice|\
    你说|你推荐|你建议|你提到|你给|你之前|你上次";
const OWNER: &str = "i|my|mine|我";
const SHARED_PAST: &str = "my|mine|our|we|did i|do i have|am i|have i|was i|should i|do i like|remember|remind|last time|earlier|\
    我的|我家|我们|咱|我该|我应该|记得|上次|之前";
/// Said without a "my", these still mean the asker's own.
const KIN: &str =
    "mom|mum|dad|grandma|grandpa|妈|爸|哥哥|姐姐|弟弟|妹妹|老婆|老公|女儿|儿子|爷爷|奶奶|外婆|外公";
const ORDER: &str = "write|rewrite|generate|create|translate|convert|complete|continue|explain|describe|define|写|翻译|生成|解释";

impl Cues {
    pub fn of(query: &str) -> Self {
        let spaced = query.to_lowercase().replace(|c: char| !c.is_alphanumeric(), " ");
        let text = format!(" {} ", Vec::from_iter(spaced.split_whitespace()).join(" "));
        let has = |phrases: &str| phrases.split('|').any(|phrase| holds(&text, phrase));
        let opening = ["please ", "can you ", "请", "帮我", "给我"]
            .iter()
            .fold(text.trim_start(), |rest, polite| rest.strip_prefix(polite).unwrap_or(rest));
        let party = [(ASSISTANT, Party::Assistant), (OWNER, Party::Owner)]
            .into_iter()
            .find(|(cues, _)| has(cues));
        let tense =
            [(LATEST, Tense::Latest), (PAST, Tense::Past)].into_iter().find(|(cues, _)| has(cues));
        Self {
            asks_when: has(WHEN),
            tense: tense.map_or(Tense::Plain, |(_, tense)| tense),
            party: party.map(|(_, party)| party),
            is_personal: has(SHARED_PAST) || has(KIN) || has(ASSISTANT),
            is_order: ORDER.split('|').any(|verb| opening.starts_with(verb)),
        }
    }
}

/// English phrases match whole words; Chinese has no spaces to go by.
fn holds(text: &str, phrase: &str) -> bool {
    text.match_indices(phrase).any(|(at, _)| {
        !phrase.is_ascii()
            || text[..at].ends_with(' ') && text[at + phrase.len()..].starts_with(' ')
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tense_is_read_in_both_languages() {
        assert_eq!(Cues::of("Which desk is Ana's now?").tense, Tense::Latest);
        assert_eq!(Cues::of("目前用哪个端口").tense, Tense::Latest);
        assert_eq!(Cues::of("Which desk was Ana's?").tense, Tense::Past);
        assert_eq!(Cues::of("known snow routes").tense, Tense::Plain);
    }

    #[test]
    fn the_party_is_the_one_who_will_have_said_it() {
        assert_eq!(
            Cues::of("Which tent did you suggest for my trip?").party,
            Some(Party::Assistant)
        );
        assert_eq!(Cues::of("Can you tell me where I parked?").party, Some(Party::Owner));
        assert_eq!(Cues::of("tent prices").party, None);
    }
}
