//! Trains the built-in judge's classifier: softmax regression over "nothing" and the categories.
//! It is compiled with the library's tests, so that it shares the judge's code for features.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use super::classifier::{self, CATEGORIES, OUTPUTS, STEP, Scores, WeightRow, mix};
use super::prose;

/// In the order of `CATEGORIES`.
const LABELS: [&str; 8] = ["{d}", "{x}", "{f}", "{l}", "{c}", "{t}", "{p}", "{i}"];
const EPOCHS: u32 = 30;
const FIRST_RATE: f32 = 0.1;
/// Hiding features at random stops the model from leaning on any one word.
const DROPOUT: f32 = 0.4;
const MOST_FEATURES: usize = 20_000;
const FOLDS: usize = 5;

struct Example {
    conversation: usize,
    features: Vec<u32>,
    /// The index of the right output.
    output: usize,
}

fn examples() -> Vec<Example> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("training/data");
    let mut paths: Vec<_> =
        fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let all: Vec<String> = paths.iter().map(|path| fs::read_to_string(path).unwrap()).collect();
    let mut examples = Vec::new();
    for (conversation, lines) in all.iter().flat_map(|text| text.split("\n\n")).enumerate() {
        let mut may_echo = false;
        for line in lines.lines().filter(|line| !line.is_empty()) {
            let (speaker, text) = line.split_once(' ').unwrap();
            assert!(matches!(speaker, "U" | "A"), "start the line with `U ` or `A `: {line}");
            let (text, labels) = without_labels(&text.replace("\\n", "\n"));
            // The rules tell an echo from news, which its words alone cannot.
            let is_echo = may_echo && speaker == "A" && labels.is_empty();
            may_echo = speaker == "U" && !labels.is_empty();
            if is_echo {
                continue;
            }
            examples.extend(prose::read(&text).iter().map(|sentence| {
                Example {
                    conversation,
                    features: classifier::features(sentence, speaker == "U"),
                    output: labels
                        .iter()
                        .find(|(at, _)| sentence.source.contains(at))
                        .map_or(0, |label| label.1),
                }
            }));
        }
    }
    examples
}

/// The text without its labels, and each label's offset in that text with its output.
fn without_labels(line: &str) -> (String, Vec<(usize, usize)>) {
    let (mut text, mut labels) = (String::new(), Vec::new());
    for piece in line.split_inclusive('}') {
        let label = LABELS.iter().position(|label| piece.ends_with(label));
        text.push_str(&piece[..piece.len() - label.map_or(0, |at| LABELS[at].len())]);
        labels.extend(label.map(|at| (text.len(), at + 1)));
    }
    (text, labels)
}

/// Stochastic gradient descent with a falling rate. The same examples always give the same rows.
fn fit(examples: &[&Example]) -> Vec<WeightRow> {
    let mut indexes: BTreeMap<u32, usize> = BTreeMap::new();
    let mut index_of = |feature: &u32| {
        let next = indexes.len();
        *indexes.entry(*feature).or_insert(next)
    };
    let rows: Vec<Vec<usize>> = examples
        .iter()
        .map(|example| example.features.iter().map(&mut index_of).collect())
        .collect();
    let mut weights: Vec<Scores> = vec![[0.0; OUTPUTS]; indexes.len()];
    let mut order: Vec<usize> = (0..rows.len()).collect();
    for epoch in 0..EPOCHS {
        order.sort_by_cached_key(|row| mix(epoch, *row as u32));
        let rate = FIRST_RATE * (1.0 - epoch as f32 / EPOCHS as f32);
        for &row in &order {
            let seed = mix(row as u32, epoch);
            let is_shown =
                |index: &usize| mix(seed, *index as u32) as f32 > DROPOUT * u32::MAX as f32;
            let shown: Vec<usize> = rows[row].iter().copied().filter(is_shown).collect();
            let value = classifier::value(&examples[row].features) / (1.0 - DROPOUT);
            let mut scores = [0.0; OUTPUTS];
            shown.iter().for_each(|index| add(&mut scores, &weights[*index], value));
            let total: f32 = scores.iter().map(|score| score.exp()).sum();
            let mut errors = scores.map(|score| score.exp() / total);
            errors[examples[row].output] -= 1.0;
            shown.iter().for_each(|index| add(&mut weights[*index], &errors, -rate * value));
        }
    }
    let strength =
        |index: &usize| weights[*index].iter().map(|weight| weight * weight).sum::<f32>();
    let mut strongest: Vec<(u32, usize)> = indexes.into_iter().collect();
    strongest.sort_by(|(_, a), (_, b)| strength(b).total_cmp(&strength(a)));
    strongest.truncate(MOST_FEATURES);
    strongest.sort_unstable();
    let row = |(feature, index): (u32, usize)| {
        let rounded = weights[index].map(|weight| ((weight / STEP).round() as i8).cast_unsigned());
        WeightRow::try_from([&feature.to_be_bytes()[..], &rounded].concat()).unwrap()
    };
    strongest.into_iter().map(row).collect()
}

fn add(sum: &mut Scores, other: &Scores, scale: f32) {
    sum.iter_mut().zip(other).for_each(|(sum, other)| *sum += other * scale);
}

/// Recall, precision, and the share of what was found that has the right category.
fn figures<'a>(trials: impl Iterator<Item = (&'a Example, &'a [WeightRow])>) -> [f32; 3] {
    let [mut wanted, mut kept, mut found, mut filed] = [0.0_f32; 4];
    for (example, weights) in trials {
        let right = example.output.checked_sub(1).map(|at| CATEGORIES[at]);
        let verdict = classifier::verdict(weights, &example.features, |_| true);
        wanted += f32::from(right.is_some());
        kept += f32::from(verdict.is_some());
        found += f32::from(right.is_some() && verdict.is_some());
        filed += f32::from(right.is_some() && verdict == right);
    }
    [found / wanted, found / kept, filed / found]
}

#[test]
#[ignore = "it rewrites weights.bin"]
fn retrain() {
    let examples = examples();
    let without = |fold| {
        fit(&examples
            .iter()
            .filter(|example| example.conversation % FOLDS != fold)
            .collect::<Vec<_>>())
    };
    let folds: Vec<Vec<WeightRow>> = (0..FOLDS).map(without).collect();
    let trials = examples.iter().map(|example| (example, &folds[example.conversation % FOLDS][..]));
    println!("cross-validated recall, precision and right category: {:.2?}", figures(trials));
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/judge/builtin/weights.bin");
    fs::write(path, fit(&examples.iter().collect::<Vec<_>>()).as_flattened()).unwrap();
}

#[test]
fn the_weights_still_fit_the_data_and_the_features() {
    let examples = examples();
    let fit = figures(examples.iter().map(|example| (example, classifier::WEIGHTS)));
    assert!(fit.iter().all(|figure| *figure > 0.9), "retrain, as training/README.md says: {fit:?}");
}
