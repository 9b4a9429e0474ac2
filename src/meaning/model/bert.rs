//! The BERT encoder: token IDs in, one vector per token out.

use std::path::Path;

use rayon::prelude::*;
use rten_simd::SimdUnaryOp;
use rten_vecmath::Gelu;

use super::ModelFlaw;
use super::card::Architecture;
use super::layers::{self, LayerNorm, Linear};
use super::weights::{Table, Weights};

pub(super) struct Bert {
    weights: Weights,
    words: Table,
    /// For each position, its embedding plus that of the first token type, the only one in use.
    positions: Vec<f32>,
    norm: LayerNorm,
    blocks: Vec<EncoderLayer>,
    width: usize,
    heads: usize,
}

struct EncoderLayer {
    project: Linear,
    merge_heads: Linear,
    attention_norm: LayerNorm,
    widen: Linear,
    narrow: Linear,
    output_norm: LayerNorm,
}

impl Bert {
    pub fn load(folder: &Path, shape: &Architecture) -> Result<Self, ModelFlaw> {
        let weights = Weights::open(folder)?;
        let width = shape.hidden_size;
        let table = |name: &str, rows| {
            weights.table(&format!("embeddings.{name}_embeddings.weight"), &[rows, width])
        };
        let token_type = weights.rows(&table("token_type", shape.type_vocab_size)?, 0, 1)?;
        let positions = table("position", shape.max_position_embeddings)?;
        let mut positions = weights.rows(&positions, shape.first_position(), shape.max_tokens())?;
        positions.chunks_exact_mut(width).for_each(|row| layers::add(row, &token_type));
        let blocks = (0..shape.num_hidden_layers).into_par_iter();
        Ok(Self {
            blocks: blocks
                .map(|n| EncoderLayer::load(&weights, shape, n))
                .collect::<Result<_, _>>()?,
            words: table("word", shape.vocab_size)?,
            norm: LayerNorm::load(&weights, "embeddings", width, shape.layer_norm_eps)?,
            heads: shape.num_attention_heads,
            weights,
            positions,
            width,
        })
    }

    pub fn width(&self) -> usize {
        self.width
    }

    /// The rows of all texts, one text after another. Only attention needs to know where a text
    /// ends, so a batch is never padded.
    pub fn encode(&self, texts: &[Vec<u32>]) -> Result<Vec<f32>, ModelFlaw> {
        let mut states = Vec::new();
        for (id, position) in
            texts.iter().flat_map(|ids| ids.iter().zip(self.positions.chunks_exact(self.width)))
        {
            let mut row = self.weights.rows(&self.words, *id as usize, 1)?;
            layers::add(&mut row, position);
            states.extend(row);
        }
        self.norm.apply(&mut states);
        for block in &self.blocks {
            self.attend(block, texts, &mut states)?;
            block.feed_forward(&mut states)?;
        }
        Ok(states)
    }

    fn attend(
        &self,
        block: &EncoderLayer,
        texts: &[Vec<u32>],
        states: &mut [f32],
    ) -> Result<(), ModelFlaw> {
        let projected = block.project.apply(states)?;
        let mut rest = projected.as_slice();
        let mut attended = Vec::with_capacity(states.len());
        for ids in texts {
            let text;
            (text, rest) = rest.split_at(ids.len() * 3 * self.width);
            attended.extend(layers::attend(text, self.width, self.heads)?);
        }
        layers::add(states, &block.merge_heads.apply(&attended)?);
        block.attention_norm.apply(states);
        Ok(())
    }
}

impl EncoderLayer {
    fn load(weights: &Weights, shape: &Architecture, number: usize) -> Result<Self, ModelFlaw> {
        let (width, wide) = (shape.hidden_size, shape.intermediate_size);
        let name = |part: &str| format!("encoder.layer.{number}.{part}");
        let linear = |part, inputs, outputs| Linear::load(weights, &[name(part)], inputs, outputs);
        let norm = |part| LayerNorm::load(weights, &name(part), width, shape.layer_norm_eps);
        let projections =
            ["attention.self.query", "attention.self.key", "attention.self.value"].map(name);
        Ok(Self {
            project: Linear::load(weights, &projections, width, width)?,
            merge_heads: linear("attention.output.dense", width, width)?,
            attention_norm: norm("attention.output")?,
            widen: linear("intermediate.dense", width, wide)?,
            narrow: linear("output.dense", wide, width)?,
            output_norm: norm("output")?,
        })
    }

    fn feed_forward(&self, states: &mut [f32]) -> Result<(), ModelFlaw> {
        let mut wide = self.widen.apply(states)?;
        Gelu {}.map_mut(&mut wide);
        layers::add(states, &self.narrow.apply(&wide)?);
        self.output_norm.apply(states);
        Ok(())
    }
}
