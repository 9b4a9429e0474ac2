//! Runs a sentence-transformers model of the BERT family in this process, from its own files.

mod bert;
mod card;
mod layers;
mod tokenizer;
mod unigram;
mod weights;
mod wordpiece;

use std::path::Path;

use rayon::prelude::*;

use bert::Bert;
pub(super) use card::Card;
use card::Pooling;
use tokenizer::Tokenizer;

/// What is wrong with a model, to follow "can't use the model NAME:".
pub(super) type ModelFlaw = String;

pub(super) const CONFIG_FILE: &str = card::CONFIG;
/// Small files that refine the configuration.
pub(super) const OPTIONAL_FILES: [&str; 4] = card::OPTIONAL_FILES;
pub(super) const TOKENIZER_FILE: &str = tokenizer::FILE;
pub(super) const WEIGHTS_FILE: &str = weights::FILE;

/// Enough rows to keep the matrix kernel busy, and few enough to stay in the processor's cache.
const TEXTS_PER_BATCH: usize = 4;

pub(crate) struct Embedder {
    card: Card,
    tokenizer: Tokenizer,
    bert: Bert,
}

impl Embedder {
    pub fn load(folder: &Path) -> Result<Self, ModelFlaw> {
        let card = Card::read(folder)?;
        let (tokenizer, bert) =
            rayon::join(|| Tokenizer::load(folder), || Bert::load(folder, &card.architecture));
        Ok(Self { tokenizer: tokenizer?, bert: bert?, card })
    }

    /// Whether the files load and give a vector.
    pub fn try_out(folder: &Path) -> Result<(), ModelFlaw> {
        let vectors = Self::load(folder)?.embed(&["A test.".into()])?;
        let sound = vectors.iter().flatten().all(|value| value.is_finite());
        if sound {
            Ok(())
        } else {
            Err(t!("{weights_file} holds values that are not numbers", weights_file = WEIGHTS_FILE))
        }
    }

    /// One vector for each text, of any length. The work runs on the current thread pool.
    pub fn embed(&self, texts: &[String]) -> Result<Vec<Vec<f32>>, ModelFlaw> {
        // Inside the pool, a lone query's fifty matrix products don't each have to wake it.
        let batches: Result<Vec<_>, ModelFlaw> = rayon::scope(|_| {
            texts.par_chunks(TEXTS_PER_BATCH).map(|batch| self.embed_batch(batch)).collect()
        });
        Ok(batches?.into_iter().flatten().collect())
    }

    fn embed_batch(&self, texts: &[String]) -> Result<Vec<Vec<f32>>, ModelFlaw> {
        let texts: Vec<Vec<u32>> = texts.iter().map(|text| self.tokenize(text)).collect();
        let states = self.bert.encode(&texts)?;
        let mut rows = states.chunks_exact(self.bert.width());
        let pool = |ids: &Vec<u32>| {
            let rows: Vec<&[f32]> = rows.by_ref().take(ids.len()).collect();
            let mut vector = rows[0].to_vec();
            if let Pooling::Mean = self.card.pooling {
                // The sum points the same way as the mean, and only the direction is used.
                rows[1..].iter().for_each(|row| layers::add(&mut vector, row));
            }
            vector
        };
        Ok(texts.iter().map(pool).collect())
    }

    fn tokenize(&self, text: &str) -> Vec<u32> {
        let lowered = self.card.lowercase.then(|| text.to_lowercase());
        self.tokenizer.encode(lowered.as_deref().unwrap_or(text), self.card.max_tokens)
    }
}
