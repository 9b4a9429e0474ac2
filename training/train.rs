//! Trains the built-in judge: `cargo run --release --example train [-- --cross-validate]`.

mod corpus;
#[path = "../src/judge/builtin/features.rs"]
mod features;
mod fit;
#[path = "../src/judge/builtin/message.rs"]
mod message;
#[path = "../src/judge/builtin/model.rs"]
mod model;
#[path = "../src/judge/builtin/sentences.rs"]
mod sentences;
#[path = "../src/judge/builtin/words.rs"]
mod words;

use std::path::Path;
use std::{env, fs, io};

use corpus::Example;
use model::{Model, Scores};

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

/// Scores each sentence with weights that never saw its conversation.
fn cross_validate(examples: &[Example], list_mistakes: bool) {
    let mut scored = Vec::new();
    for fold in 0..FOLDS {
        let (held, rest): (Vec<_>, Vec<_>) =
            examples.iter().partition(|example| example.conversation % FOLDS == fold);
        let weights = fit::fit(&rest, 0);
        scored.extend(
            held.into_iter().map(|example| (example, Model(&weights).scores(&example.features))),
        );
    }
    for (example, scores) in scored.iter().filter(|_| list_mistakes) {
        if example.category.is_some() != (scores[0] > 0.0) {
            println!("{:+.1} {}", scores[0], example.text);
        }
    }
    for (language, chinese) in [("English", false), ("Chinese", true)] {
        let part: Vec<_> = scored
            .iter()
            .filter(|(example, _)| example.text.contains(words::is_han) == chinese)
            .collect();
        println!("{language}: {}", figures(&part));
    }
}

fn figures(scored: &[&(&Example, Scores)]) -> String {
    let (mut wanted, mut kept, mut found, mut filed, mut loss) = (0.0, 0.0, 0.0, 0.0, 0.0);
    for (example, scores) in scored {
        let (should_keep, keeps) = (example.category.is_some(), scores[0] > 0.0);
        wanted += f32::from(should_keep);
        kept += f32::from(keeps);
        found += f32::from(should_keep && keeps);
        filed +=
            f32::from(keeps && example.category == Some(model::best_category(scores, |_| true)));
        loss += if should_keep { -scores[0] } else { scores[0] }.exp().ln_1p();
    }
    let (recall, precision, category, loss) =
        (found / wanted, found / kept, filed / found, loss / scored.len() as f32);
    format!(
        "recall {recall:.3}, precision {precision:.3}, right category {category:.3}, log loss {loss:.4}"
    )
}
