//! What a query's small words say about the answer that it wants.

use crate::text::languages::Phrases;
pub(crate) use crate::text::turns::Party;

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
    /// It is a question or a request, and not a remark.
    pub asks: bool,
    /// It asks how something stands today or tomorrow.
    pub asks_of_today: bool,
    pub tense: Tense,
    /// Who will have said the answer.
    pub party: Option<Party>,
    /// It speaks of the asker's own life, or of an earlier conversation.
    pub is_personal: bool,
    /// It orders a piece of work: "write…", "translate…".
    pub is_order: bool,
}

impl Cues {
    pub fn of(query: &str) -> Self {
        let phrases = Phrases::of(query);
        let parties = [("addressee", Party::Assistant), ("asker", Party::Owner)];
        let party = parties.into_iter().find(|(class, _)| phrases.has(class));
        let tenses = [("latest", Tense::Latest), ("past", Tense::Past)];
        let tense = tenses.into_iter().find(|(class, _)| phrases.has(class));
        let asks =
            query.contains(['?', '？']) || phrases.has_any(&["question", "request", "inquiry"]);
        Self {
            asks,
            asks_of_today: asks && phrases.has("present") && !phrases.has("past"),
            tense: tense.map_or(Tense::Plain, |(_, tense)| tense),
            party: party.map(|(_, party)| party),
            is_personal: phrases.has_any(&["shared-past", "addressee", "inquiry"]),
            is_order: phrases.find("commission").is_some_and(|order| {
                phrases
                    .words_outside(&["filler", "link", "courtesy", "request"])
                    .next()
                    .is_some_and(|first| order.contains(&first.span.start))
            }),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tense_is_read_in_both_languages() {
        assert_eq!(Cues::of("Which desk is Ana's now?").tense, Tense::Latest);
        assert_eq!(Cues::of("目前用哪个端口").tense, Tense::Latest);
        assert_eq!(Cues::of("Which desk was Ana's?").tense, Tense::Past);
        assert_eq!(Cues::of("How old is Ana?").tense, Tense::Plain);
        assert_eq!(Cues::of("known snow routes").tense, Tense::Plain);
    }

    #[test]
    fn a_chinese_question_about_the_asker_is_personal() {
        for question in ["我喝茶有什么习惯", "我平时几点起床？", "对了，我车停在哪"]
        {
            assert!(Cues::of(question).is_personal, "{question}");
        }
        for question in ["我想知道什么是通货膨胀", "我不懂哪个更快", "喝茶有什么好处"]
        {
            assert!(!Cues::of(question).is_personal, "{question}");
        }
    }

    #[test]
    fn the_party_is_the_one_who_will_have_said_it() {
        assert_eq!(
            Cues::of("Which tent did you suggest for my trip?").party,
            Some(Party::Assistant)
        );
        assert_eq!(Cues::of("Can you tell me where I parked?").party, Some(Party::Owner));
        assert_eq!(Cues::of("Which tent would you recommend?").party, None);
        assert_eq!(Cues::of("tent prices").party, None);
    }
}
