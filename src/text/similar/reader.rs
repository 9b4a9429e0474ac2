//! Reads tokens into clauses.

use std::mem;

use frostem::{Algorithm, Stemmer};

use super::gist::{Class, Clause, Joint, NOT, Term};
use super::lexicon::{self, LONGEST_PHRASE, Role};
use super::tokens::{Shape, Token};
use super::{is_listed, phrasing, preamble};

/// Dropped before a date in brackets, which says the same and stays true.
const RELATIVE: &str = "today tonight tomorrow yesterday next last this week month at 今 明 昨 后 前 天 上 下 这 本 周 个 月";

pub(super) fn clauses(tokens: &[Token]) -> Vec<Clause> {
    let reader =
        Reader { lower_case: !tokens.iter().any(|token| token.capital), ..Reader::default() };
    reader.read(tokens)
}

#[derive(Default)]
struct Reader {
    clauses: Vec<Clause>,
    clause: Clause,
    /// Terms go to `former` for now.
    in_former: bool,
    /// The writer uses no capitals, so a name shows only by its place.
    lower_case: bool,
    name_is_due: bool,
    /// After "I" or "was", a verb such as "set" is in the past.
    past_is_due: bool,
}

impl Reader {
    fn read(mut self, mut tokens: &[Token]) -> Vec<Clause> {
        while let Some(token) = tokens.first() {
            // "Plan A" and "vitamin A" hold no article.
            let is_letter = token.capital && token.text == "a" && !self.clause.terms.is_empty();
            let length = match phrase(tokens).filter(|_| !is_letter) {
                Some((length, role)) => {
                    self.apply(role, &tokens[..length]);
                    self.name_is_due = matches!(role, Role::Has(_) | Role::Took(_) | Role::MovedTo);
                    length
                }
                None => self.other(token, &tokens[1..]),
            };
            self.past_is_due = is_listed("i we i've we've just have has is are", &token.text);
            tokens = &tokens[length..];
        }
        self.end_clause(Joint::Sentence);
        self.clauses
    }

    fn apply(&mut self, role: Role, tokens: &[Token]) {
        let at_start = self.clause.terms.is_empty() && self.clause.copula.is_none();
        self.clause.personal |= at_start
            && tokens
                .first()
                .is_some_and(|token| is_listed("i i'm i've my we our 我", &token.text));
        self.clause.own_value |= self.clause.copula == Some(self.clause.terms.len())
            && tokens.first().is_some_and(|token| is_listed("my our 我", &token.text));
        match role {
            Role::Filler => {}
            Role::Correction => self.clause.changed |= at_start,
            Role::Opener if at_start => {}
            Role::Possessive if !at_start => {}
            Role::Opener | Role::Possessive | Role::Plain => {
                tokens.iter().for_each(|token| self.content(token))
            }
            Role::Not | Role::Ceased | Role::NotYet | Role::Dislike => {
                self.clause.changed |= role == Role::Ceased;
                self.clause.pending |= role == Role::NotYet;
                self.push(NOT, Class::Word);
                if role == Role::Dislike {
                    self.push("like", Class::Word);
                }
            }
            Role::Is if self.follows_number() && tokens.iter().any(|token| token.text == "am") => {
                self.push("am", Class::Word)
            }
            Role::Is | Role::Was => {
                self.clause.past |= role == Role::Was;
                self.copula();
            }
            Role::Changed => {
                self.clause.changed = true;
                self.clause.novel |= tokens.iter().any(|token| is_listed("new 新", &token.text));
            }
            Role::Became | Role::ChangedFrom | Role::MovedTo | Role::MovedFrom => {
                self.became();
                self.clause.moved = matches!(role, Role::MovedTo | Role::MovedFrom);
                self.in_former = matches!(role, Role::ChangedFrom | Role::MovedFrom);
            }
            Role::InsteadOf => self.in_former = true,
            Role::Has(attribute) | Role::Took(attribute) => {
                if role == Role::Took(attribute) {
                    self.take_former();
                    self.clause.terms.pop_if(|term| term.is("have"));
                }
                self.push(attribute, Class::Word);
                self.clause.copula = Some(self.clause.terms.len());
                self.clause.changed |= role == Role::Took(attribute);
                self.clause.became |= role == Role::Took(attribute);
            }
            Role::Adopted => {
                self.clause.changed = true;
                self.push("use", Class::Word);
            }
            Role::Awaits => (self.clause.pending, self.clause.awaited) = (true, true),
            Role::Past => {
                // 不用 Chrome 了 is "not any more".
                self.clause.changed |=
                    self.clause.has(NOT) && tokens.iter().any(|token| token.text == "了");
                self.clause.past = true;
            }
            Role::Pending => self.clause.pending = true,
            Role::And => self.end_clause(Joint::And),
            Role::Aside => self.end_clause(Joint::Reason),
            Role::Result => self.end_clause(Joint::Pause),
            Role::Term(text) => {
                let is_number = text.starts_with(char::is_numeric);
                self.clause.past |= text == "<finished>";
                self.push(text, if is_number { Class::Number } else { Class::Word });
            }
        }
    }

    /// Takes a token that is in no phrase, and gives the number of tokens used.
    fn other(&mut self, token: &Token, rest: &[Token]) -> usize {
        let text = token.text.as_str();
        let last = self.clause.terms.last();
        let value_follows =
            rest.first().is_some_and(|next| matches!(next.shape, Shape::Number | Shape::Word));
        match (token.shape, rest) {
            (Shape::Pause, [date, close, ..])
                if text == "(" && close.text == ")" && date.text.find('-') == Some(4) =>
            {
                let floor = self.clause.copula.unwrap_or(0);
                while self.clause.terms.len() > floor
                    && self.clause.terms.pop_if(|term| term.is(RELATIVE)).is_some()
                {
                }
                self.content(date);
                return 3;
            }
            (Shape::Pause, _) if text == ":" && preamble::is_one(&self.clause) => {
                self.end_clause(Joint::Pause)
            }
            // "At 9, not 8" is "at 9 instead of 8".
            (Shape::Pause, [next, ..])
                if next.text == "not"
                    && last.is_some()
                    && !preamble::is_one(&self.clause)
                    && phrase(rest) == Some((1, Role::Not)) =>
            {
                self.in_former = true;
                return 2;
            }
            (Shape::Pause, [next, ..]) if is_listed("to for", &next.text) => {
                self.end_clause(Joint::Reason)
            }
            (Shape::Pause, _) if text == ":" && last.is_some() && self.clause.copula.is_none() => {
                self.copula()
            }
            (Shape::Pause, _) => self.end_clause(Joint::Pause),
            (Shape::Stop, _)
                if text == "." && last.is_some_and(|term| term.is("dr mr mrs ms prof st")) => {}
            (Shape::Stop, _) => {
                self.clause.question |= text == "?";
                self.end_clause(Joint::Sentence);
            }
            _ if text == "to" && self.in_former && self.clause.became => self.in_former = false,
            _ if is_listed("st nd rd th", text) && self.follows_number() && !token.capital => {
                self.clause.ordinal = true
            }
            _ if text == "等"
                && last.is_none()
                && rest.first().is_some_and(|next| next.text != "级") =>
            {
                self.apply(Role::Awaits, &[])
            }
            _ if is_listed("日 天", text) && last.is_some_and(|term| term.is("周 期")) => {
                self.push("日", Class::Number)
            }
            _ if text == "为"
                && value_follows
                && last.is_some_and(|term| !term.is("华 因 作 认 成")) =>
            {
                self.copula()
            }
            _ => self.content(token),
        }
        1
    }

    fn content(&mut self, token: &Token) {
        match token.shape {
            Shape::Word => self.word(token),
            Shape::Number => self.push(&token.text, Class::Number),
            Shape::Character if "零一二三四五六七八九十百千万".contains(&token.text) => {
                self.push(&token.text, Class::Number)
            }
            Shape::Character => self.push(&token.text, Class::Character),
            Shape::Symbol | Shape::Pause | Shape::Stop => self.push(&token.text, Class::Word),
        }
    }

    fn word(&mut self, token: &Token) {
        let word = token.text.strip_suffix("'s").unwrap_or(&token.text);
        if let Some(verb) = word.strip_suffix("n't") {
            match lexicon::role(verb) {
                Some(role) => self.apply(role, &[]),
                None => self.push(verb, Class::Word),
            }
            return self.push(NOT, Class::Word);
        }
        if token.text == "it's" {
            self.push(word, Class::Word);
            return self.copula();
        }
        if let Some(Role::Term(text)) = lexicon::role(word).filter(|_| word != "may") {
            return self.push(text, Class::Word);
        }
        let is_first = self.clause.terms.is_empty() && self.clause.copula.is_none();
        let is_name = token.capital && !is_first;
        let present = lexicon::present_of(word);
        let is_regular_past = word.len() > 3 && word.ends_with("ed") && !word.ends_with("eed");
        // "I prefer detailed answers" is not in the past.
        let is_adjective = self.clause.terms.last().is_some_and(|term| term.is("like prefer use"));
        let is_bare_past = self.past_is_due && is_listed("set reset cut shut", word);
        self.clause.past |=
            !is_name && !is_adjective && (present.is_some() || is_regular_past || is_bare_past);
        let stem = Stemmer::new(Algorithm::English).stem(present.unwrap_or(word));
        let is_due = mem::replace(&mut self.name_is_due, is_listed("dr mr mrs ms", word));
        self.push(
            &stem,
            if token.capital || (self.lower_case && is_due) { Class::Name } else { Class::Word },
        );
    }

    fn push(&mut self, text: &str, class: Class) {
        let terms = if self.in_former { &mut self.clause.former } else { &mut self.clause.terms };
        terms.push(Term { text: text.into(), class });
    }

    fn copula(&mut self) {
        self.clause.copula.get_or_insert(self.clause.terms.len());
    }

    fn follows_number(&self) -> bool {
        let terms = if self.in_former { &self.clause.former } else { &self.clause.terms };
        terms.last().is_some_and(|term| term.class == Class::Number)
    }

    /// Sorts out 端口从80改成81.
    fn take_former(&mut self) {
        let clause = &mut self.clause;
        if clause.copula.is_none()
            && let Some(at) = clause.terms.iter().position(|term| term.is("从 由"))
        {
            clause.former = clause.terms.split_off(at).split_off(1);
        }
    }

    fn became(&mut self) {
        self.take_former();
        let clause = &mut self.clause;
        if clause.copula.is_none() {
            clause.terms.pop_if(|term| term.is("have get"));
        }
        (clause.changed, clause.became) = (true, true);
        self.copula();
    }

    fn end_clause(&mut self, joint: Joint) {
        self.in_former = false;
        if preamble::is_one(&self.clause) {
            self.clause.changed |= preamble::corrects(&self.clause);
            self.clause.past = false;
            self.clause.terms.clear();
        }
        if self.clause.terms.is_empty() {
            // What "TODO:" or "Now," says is about the clause that follows.
            self.clause.copula = None;
            if joint != Joint::Pause && !self.clauses.is_empty() {
                self.clause.joint = joint;
            }
            return;
        }
        let next = Clause { joint, ..Clause::default() };
        let mut clause = phrasing::normalise(mem::replace(&mut self.clause, next));
        if let Some(previous) = self.clauses.last() {
            phrasing::carry_subject(previous, &mut clause);
        }
        self.clauses.push(clause);
    }
}

/// The longest listed phrase at the start of `tokens`, with its length.
fn phrase(tokens: &[Token]) -> Option<(usize, Role)> {
    let mut phrase = String::new();
    let mut found = None;
    for (token, length) in tokens.iter().zip(1..=LONGEST_PHRASE) {
        if length > 1 && token.shape != Shape::Character {
            phrase.push(' ');
        }
        phrase.push_str(&token.text);
        // With a capital, these are a month, a man and a country.
        let is_name = token.capital && is_listed("may will us", &phrase);
        found = lexicon::role(&phrase).filter(|_| !is_name).map(|role| (length, role)).or(found);
    }
    found
}
