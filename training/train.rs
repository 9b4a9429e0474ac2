//! Trains the built-in judge: `cargo run --release --example train [-- --cross-validate]`.

#[path = "../src/text/abbreviation.rs"]
mod abbreviation;
mod corpus;
#[path = "../src/judge/builtin/dictation.rs"]
mod dictation;
#[path = "../src/judge/builtin/features.rs"]
mod features;
mod fit;
#[path = "../src/judge/builtin/message.rs"]
#[expect(dead_code, reason = "some of it serves only the rules around the classifier")]
mod message;
#[path = "../src/judge/builtin/model.rs"]
mod model;
#[path = "../src/judge/builtin/sections.rs"]
mod sections;
#[path = "../src/judge/builtin/sentences.rs"]
mod sentences;
#[path = "../src/judge/builtin/words.rs"]
#[expect(dead_code, reason = "some of it serves only the rules around the classifier")]
mod words;

use std::path::Path;
use std::{env, fs, io};

use corpus::Example;
use model::{Model, verdict};

const FOLDS: usize = 5;

fn main() -> io::Result<()> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let examples = corpus::load(&root.join("training/data"))?;
    let kept = examples.iter().filter(|example| example.category.is_some()).count();
    println!("{} sentences, {kept} of them to keep", examples.len());
    if env::args().any(|argument| argument == "--cross-validate") {
        cross_validate(&examples, env::args().any(|argument| argument == "--mistakes"));
        return Ok(());
    }
    let weights = fit::fit(&examples.iter().collect::<Vec<_>>(), corpus::digest(&examples));
    fs::write(root.join("src/judge/builtin/weights.bin"), weights)
}

/// A sentence, and what weights that never saw its conversation make of it.
struct Trial<'a> {
    example: &'a Example,
    category: usize,
    odds: f32,
}

fn cross_validate(examples: &[Example], list_mistakes: bool) {
    let mut trials = Vec::new();
    for fold in 0..FOLDS {
        let (held, rest): (Vec<_>, Vec<_>) =
            examples.iter().partition(|example| example.conversation % FOLDS == fold);
        let weights = fit::fit(&rest, 0);
        for example in held {
            let (category, odds) = verdict(&Model(&weights).scores(&example.features), |_| true);
            trials.push(Trial { example, category, odds });
        }
    }
    for Trial { example, odds, .. } in &trials {
        if list_mistakes && example.category.is_some() != (*odds > 0.0) {
            println!("{odds:+.1} {}", example.text);
        }
    }
    let (chinese, english): (Vec<_>, Vec<_>) =
        trials.iter().partition(|trial| trial.example.text.contains(words::is_han));
    println!("English: {}", figures(&english));
    println!("Chinese: {}", figures(&chinese));
}

fn figures(trials: &[&Trial]) -> String {
    let count = |test: fn(&Trial) -> bool| trials.iter().filter(|trial| test(trial)).count() as f32;
    let found = count(|trial| trial.odds > 0.0 && trial.example.category.is_some());
    let recall = found / count(|trial| trial.example.category.is_some());
    let precision = found / count(|trial| trial.odds > 0.0);
    let filed =
        count(|trial| trial.odds > 0.0 && trial.example.category == Some(trial.category)) / found;
    format!("recall {recall:.2}, precision {precision:.2}, right category {filed:.2}")
}
