//! Reads the labelled conversations in `training/data` into examples.

use std::path::Path;
use std::{fs, io};

use super::features::{Feature, features};
use super::message::{Context, Message};
use super::words::mix;

/// In the order of the classifier's outputs.
const LABELS: [&str; 8] = ["{d}", "{x}", "{f}", "{l}", "{c}", "{t}", "{p}", "{i}"];

pub(super) struct Example {
    pub conversation: usize,
    pub text: String,
    pub features: Vec<Feature>,
    pub category: Option<usize>,
}

pub(super) fn load(folder: &Path) -> io::Result<Vec<Example>> {
    let mut paths =
        fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "txt"));
    paths.sort();
    let mut examples = Vec::new();
    let mut conversation = 0;
    for path in paths {
        let mut context = Context::default();
        conversation += 1;
        for (number, line) in (1..).zip(fs::read_to_string(&path)?.lines()) {
            match line.split_once(' ') {
                Some((speaker @ ("U" | "A"), text)) => {
                    examples.extend(read_message(text, speaker == "U", conversation, &mut context));
                }
                _ if line.trim().is_empty() => {
                    conversation += 1;
                    context = Context::default();
                }
                _ => {
                    let place = format!("{}:{number}", path.display());
                    return Err(io::Error::other(format!(
                        "{place}: start the line with `U ` or `A `"
                    )));
                }
            }
        }
    }
    Ok(examples)
}

fn read_message(
    line: &str,
    from_owner: bool,
    conversation: usize,
    context: &mut Context,
) -> Vec<Example> {
    let (text, labels) = strip_labels(&line.replace("\\n", "\n"));
    let message = Message::read(&text, from_owner);
    let examples = message.sentences.iter().enumerate().map(|(index, sentence)| {
        let start = sentence.span.text.as_ptr().addr() - text.as_ptr().addr();
        let within = start..start + sentence.span.text.len();
        Example {
            conversation,
            text: sentence.span.text.to_owned(),
            features: features(&message, index, context),
            category: labels
                .iter()
                .find(|(at, _)| within.contains(at))
                .map(|&(_, category)| category),
        }
    });
    let examples = examples.collect();
    context.advance(&message, !labels.is_empty());
    examples
}

/// The text without its labels, and each label's offset in that text with its category.
fn strip_labels(line: &str) -> (String, Vec<(usize, usize)>) {
    let (mut text, mut labels) = (String::new(), Vec::new());
    for piece in line.split_inclusive('}') {
        match LABELS.iter().position(|label| piece.ends_with(label)) {
            Some(category) => {
                text.push_str(&piece[..piece.len() - LABELS[category].len()]);
                labels.push((text.len(), category));
            }
            None => text.push_str(piece),
        }
    }
    (text, labels)
}

/// Changes whenever the data, the lexicon or the feature code does.
pub(super) fn digest(examples: &[Example]) -> u32 {
    examples.iter().fold(0, |digest, example| {
        let labelled = mix(digest, example.category.map_or(0, |category| category as u32 + 1));
        example
            .features
            .iter()
            .fold(labelled, |digest, &(feature, value)| mix(mix(digest, feature), value.to_bits()))
    })
}
