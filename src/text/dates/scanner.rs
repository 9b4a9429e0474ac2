//! A scanner over a text, with the small readers that date spellings are built from.
//!
//! Dates are read on every search, where compiling a regex would cost more than the search. Every
//! reader leaves the scanner where it was when it fails.

use jiff::civil::Weekday;

#[rustfmt::skip]
const MONTHS: [&str; 12] = [
    "january", "february", "march", "april", "may", "june", "july", "august", "september",
    "october", "november", "december",
];
const WEEKDAYS: [(&str, Weekday); 7] = [
    ("monday", Weekday::Monday),
    ("tuesday", Weekday::Tuesday),
    ("wednesday", Weekday::Wednesday),
    ("thursday", Weekday::Thursday),
    ("friday", Weekday::Friday),
    ("saturday", Weekday::Saturday),
    ("sunday", Weekday::Sunday),
];
pub(super) const CHINESE_WEEK: &[&str] = &["周", "週", "星期", "礼拜", "禮拜"];

/// Turns full-width forms and dashes into ASCII, and ASCII into lower case.
pub(super) fn fold(c: char) -> char {
    match c {
        '！'..='～' => char::from((c as u32 - 0xFEE0) as u8),
        '‐'..='—' | '−' => '-',
        '\u{a0}' | '\u{3000}' | '\t' => ' ',
        '’' => '\'',
        _ => c,
    }
    .to_ascii_lowercase()
}

pub(super) fn chinese_digit(c: char) -> Option<i32> {
    match c {
        '〇' | '零' => Some(0),
        '两' | '兩' => Some(2),
        _ => "一二三四五六七八九"
            .chars()
            .zip(1..)
            .find_map(|(digit, value)| (digit == c).then_some(value)),
    }
}

#[derive(Clone, Copy)]
pub(super) struct Scanner<'a>(&'a str);

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str) -> Self {
        Self(text)
    }

    pub fn rest(self) -> &'a str {
        self.0
    }

    pub fn peek(self) -> Option<char> {
        self.0.chars().next().map(fold)
    }

    /// Runs a reader, and moves only if it succeeds.
    pub fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut ahead = *self;
        let value = read(&mut ahead)?;
        *self = ahead;
        Some(value)
    }

    pub fn take<T>(&mut self, read: impl FnOnce(char) -> Option<T>) -> Option<T> {
        let mut chars = self.0.chars();
        let value = read(fold(chars.next()?))?;
        self.0 = chars.as_str();
        Some(value)
    }

    pub fn one_of(&mut self, set: &str) -> Option<char> {
        self.take(|c| set.contains(c).then_some(c))
    }

    pub fn skip(&mut self, set: &str) {
        while self.one_of(set).is_some() {}
    }

    pub fn skip_punctuation(&mut self) {
        while self.take(|c| (!c.is_alphanumeric()).then_some(())).is_some() {}
    }

    /// Takes lower-case `words`. If they end in a Latin letter, so must the text's word.
    pub fn phrase(&mut self, words: &str) -> bool {
        self.attempt(|at| {
            for expected in words.chars() {
                at.take(|c| (c == expected).then_some(()))?;
            }
            let cut_short = words.ends_with(|c: char| c.is_ascii_alphabetic())
                && at.peek().is_some_and(|c| c.is_ascii_alphabetic());
            (!cut_short).then_some(())
        })
        .is_some()
    }

    pub fn any(&mut self, phrases: &[&str]) -> bool {
        phrases.iter().any(|words| self.phrase(words))
    }

    pub fn sees(mut self, phrases: &[&str]) -> bool {
        self.any(phrases)
    }

    pub fn lookup<T: Copy>(&mut self, table: &[(&str, T)]) -> Option<T> {
        table.iter().find_map(|&(words, value)| self.phrase(words).then_some(value))
    }

    /// Takes exactly `count` digits, whatever follows.
    pub fn digits(&mut self, count: usize) -> Option<i32> {
        self.attempt(|at| {
            (0..count).try_fold(0, |sum, _| Some(sum * 10 + at.take(|c| c.to_digit(10))? as i32))
        })
    }

    /// The length of the run of digits here, counted no further than any date needs.
    pub fn digit_count(self) -> usize {
        self.0.chars().take(20).take_while(|&c| fold(c).is_ascii_digit()).count()
    }

    /// Takes a whole number of `min` to `max` digits.
    pub fn number(&mut self, min: usize, max: usize) -> Option<i32> {
        let count = self.digit_count();
        (min..=max).contains(&count).then(|| self.digits(count))?
    }

    /// Takes a small number in digits, or one below 100 in Chinese numerals.
    pub fn chinese_number(&mut self) -> Option<i32> {
        self.number(1, 3).or_else(|| {
            let first = self.take(chinese_digit);
            match self.one_of("十") {
                Some(_) => Some(first.unwrap_or(1) * 10 + self.take(chinese_digit).unwrap_or(0)),
                None => first,
            }
        })
    }

    /// Takes a word that is `name`, or its first three letters or more.
    fn abbreviation(&mut self, name: &str) -> bool {
        let length = self.0.chars().take(10).take_while(|&c| fold(c).is_ascii_alphabetic()).count();
        length >= 3 && name.get(..length).is_some_and(|start| self.phrase(start))
    }

    pub fn month_name(&mut self) -> Option<i32> {
        MONTHS.iter().zip(1..).find_map(|(name, month)| self.abbreviation(name).then_some(month))
    }

    /// Takes a weekday's full name: in prose, "sat" and "sun" are other words.
    pub fn weekday(&mut self) -> Option<Weekday> {
        self.lookup(&WEEKDAYS)
    }

    /// Takes the 三 of 周三.
    pub fn chinese_weekday(&mut self) -> Option<Weekday> {
        self.take(|c| match c {
            '日' | '天' => Some(Weekday::Sunday),
            '两' | '兩' => None,
            _ => Weekday::from_monday_one_offset(chinese_digit(c)? as i8).ok(),
        })
    }

    /// Takes a weekday in either language, short or long.
    pub fn weekday_label(&mut self) -> bool {
        WEEKDAYS.iter().any(|(name, _)| self.abbreviation(name))
            || self.attempt(|at| at.any(CHINESE_WEEK).then(|| at.chinese_weekday())?).is_some()
    }
}
