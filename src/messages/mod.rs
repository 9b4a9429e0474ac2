//! The catalogue of messages. The English stands in the code, inside [`t!`](crate::t), and is the key
//! to the Chinese in `locales/zh/*.po`, which the build turns into a sorted table.

use std::fmt::{Display, Write};

pub use language::Language;

/// Each English message with its Chinese, sorted by the English.
pub static CATALOGUE: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/catalogue.rs"));

/// A message in the reader's language.
///
/// - `t!("Saved.")` is a `&'static str`.
/// - `t!("{path} has {name:?}", path = path.display(), name)` is a `String`.
/// - `t!("{n} file" | "{n} files", n)` takes the singular when its first value is 1.
/// - `t!(in language, …)` is for text that is stored, or given to an agent.
#[doc(hidden)]
#[macro_export]
macro_rules! t {
    (@value $name:ident) => { $name };
    (@value $name:ident $value:expr) => { $value };
    (in $language:expr, $text:literal $(,)?) => { $crate::Messages::text($language, $text) };
    (in $language:expr, $text:literal, $($name:ident $(= $value:expr)?),+ $(,)?) => {
        $crate::Messages::filled($language, None, $text, &[
            $((stringify!($name), &$crate::t!(@value $name $($value)?))),+
        ])
    };
    (in $language:expr, $one:literal | $many:literal, $($name:ident $(= $value:expr)?),+ $(,)?) => {
        $crate::Messages::filled($language, Some($one), $many, &[
            $((stringify!($name), &$crate::t!(@value $name $($value)?))),+
        ])
    };
    ($text:literal $($rest:tt)*) => { $crate::t!(in $crate::Messages::spoken(), $text $($rest)*) };
}

mod language;

/// What `t!` calls.
pub struct Messages;

impl Messages {
    pub fn spoken() -> Language {
        Language::spoken()
    }

    /// The name of a kind, a status or the like, in the reader's language.
    pub fn word(english: &str) -> &str {
        Self::text(Language::spoken(), english)
    }

    pub fn text(language: Language, english: &str) -> &str {
        match language {
            Language::English => english,
            Language::Chinese => CATALOGUE
                .binary_search_by_key(&english, |(key, _)| key)
                .map_or(english, |found| CATALOGUE[found].1),
        }
    }

    /// Chinese has no plural, so only the plural is in the catalogue.
    pub fn filled(
        language: Language,
        singular: Option<&str>,
        english: &str,
        values: &[(&str, &dyn Display)],
    ) -> String {
        let is_one = |_: &&str| language == Language::English && values[0].1.to_string() == "1";
        fill(singular.filter(is_one).unwrap_or(Self::text(language, english)), values)
    }
}

/// In one pass, so that braces inside a value stay text.
fn fill(message: &str, values: &[(&str, &dyn Display)]) -> String {
    let mut filled = String::new();
    let mut rest = message;
    while let Some((before, opened)) = rest.split_once('{') {
        filled.push_str(before);
        let (inside, after) = opened.split_once('}').unwrap_or_default();
        let name = inside.trim_end_matches(":?");
        let Some((_, value)) = values.iter().find(|(known, _)| *known == name) else {
            filled.push('{');
            rest = opened;
            continue;
        };
        let _ = match name == inside {
            true => write!(filled, "{value}"),
            false => write!(filled, "{:?}", value.to_string()),
        };
        rest = after;
    }
    filled + rest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_are_filled_in_once_and_stay_text() {
        let values: [(&str, &dyn Display); 2] = [("a", &"{b}"), ("b", &"x\"y")];
        assert_eq!(fill("{a}, {b:?}, {c} and {", &values), r#"{b}, "x\"y", {c} and {"#);
    }

    #[test]
    fn only_one_is_singular() {
        let files = |n: usize| t!("{n} cat" | "{n} cats", n);
        assert_eq!([0, 1, 2].map(files), ["0 cats", "1 cat", "2 cats"]);
    }

    #[test]
    fn a_thread_can_speak_chinese_for_a_while() {
        assert_eq!(Language::Chinese.speak_during(|| t!("check the path")), "请检查路径");
        assert_eq!(t!("check the path"), "check the path");
    }
}
