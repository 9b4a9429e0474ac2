//! What must hold of each parser, whatever it is given. `fuzz/run` drives these with libFuzzer, and
//! the test below with seeded changes to each one's sample.

mod files;
mod texts;

use jiff::ZonedDateTime;

/// Panics if the parser does, or if its answer breaks a rule.
pub type Check = fn(&str);

macro_rules! parsers {
    ($($module:ident::$name:ident,)+) => {
        /// Each parser's name, a sample of its input, and its check.
        pub const PARSERS: &[(&str, &str, Check)] = &[$(
            (stringify!($name), include_str!(concat!("seeds/", stringify!($name), ".txt")), $module::$name),
        )+];
    };
}

parsers! {
    texts::note,
    texts::item,
    texts::raw,
    texts::json,
    texts::dates,
    texts::secrets,
    texts::sentence,
    files::transcript,
    files::export,
    files::chats,
    files::archive,
    files::query,
    files::reply,
    files::model,
}

fn now() -> ZonedDateTime {
    "2026-03-04T09:00:00+00:00[UTC]".parse().expect("the time is valid")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::Index;
    use proptest::test_runner::{Config, TestRunner};

    use super::PARSERS;
    use crate::text::seeded::seeded;

    #[test]
    fn damaged_samples_break_no_rule() {
        let filler =
            "(\n|\r\n|  |- |# |```|---|<!--|-->|[\"{}\\[\\]:：,>*\\\\]|[0-9]{1,12}|\\PC){0,4}";
        let edits = prop::collection::vec((any::<Index>(), 0..12_usize, filler), 0..6);
        for (name, sample, check) in PARSERS {
            let outcome = TestRunner::new(Config { cases: 48, ..seeded() }).run(&edits, |edits| {
                let mut text: Vec<char> = sample.chars().collect();
                for (at, length, filler) in edits {
                    let at = at.index(text.len() + 1);
                    text.splice(at..text.len().min(at + length), filler.chars());
                }
                check(&String::from_iter(text));
                Ok(())
            });
            outcome.unwrap_or_else(|failure| panic!("{name}: {failure}"));
        }
    }
}
