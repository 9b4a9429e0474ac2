//! The parts of a transformer. Activations are `f32` matrices with one row per token.

use rten_gemm::{
    BiasVector, GemmError, GemmExecutor, GemmInputA, GemmInputB, GemmOptions, PackedBMatrix,
};
use rten_simd::SimdOp;
use rten_tensor::NdTensorView;
use rten_vecmath::{Normalize, NormalizeOptions, Softmax, Sum, SumSquareSub};

use super::ModelFlaw;
use super::weights::Weights;

/// `output = input × weightᵀ + bias`.
pub(super) struct Linear {
    /// Packed once for this processor's kernel, since packing is most of a short query's work.
    weight: PackedBMatrix<f32>,
    bias: Vec<f32>,
    inputs: usize,
}

impl Linear {
    /// Several layers that read the same input are joined side by side, to run as one product.
    pub fn load(
        weights: &Weights,
        names: &[String],
        inputs: usize,
        outputs: usize,
    ) -> Result<Self, ModelFlaw> {
        let read = |part: &str, shape: &[usize]| -> Result<Vec<f32>, ModelFlaw> {
            let mut joined = Vec::new();
            for name in names {
                let tensor = weights.tensor(&format!("{name}.{part}"), shape)?;
                if joined.is_empty() { joined = tensor } else { joined.extend(tensor) }
            }
            Ok(joined)
        };
        let (weight, bias) = (read("weight", &[outputs, inputs])?, read("bias", &[outputs])?);
        let matrix = NdTensorView::from_data([bias.len(), inputs], weight.as_slice());
        Ok(Self { weight: kernel().prepack_b(matrix.transposed()), bias, inputs })
    }

    pub fn apply(&self, input: &[f32]) -> Result<Vec<f32>, ModelFlaw> {
        let tokens = input.len() / self.inputs;
        let mut output = vec![0.0; tokens * self.bias.len()];
        let input = GemmInputA::Unpacked(NdTensorView::from_data([tokens, self.inputs], input));
        let options =
            GemmOptions { bias: Some(BiasVector::Row(&self.bias)), ..GemmOptions::default() };
        kernel()
            .gemm(&mut output, input, GemmInputB::Packed(&self.weight), options)
            .map_err(mismatch)?;
        Ok(output)
    }
}

pub(super) struct LayerNorm {
    scale: Vec<f32>,
    bias: Vec<f32>,
    epsilon: f32,
}

impl LayerNorm {
    pub fn load(
        weights: &Weights,
        name: &str,
        width: usize,
        epsilon: f32,
    ) -> Result<Self, ModelFlaw> {
        let read = |part: &str| weights.tensor(&format!("{name}.LayerNorm.{part}"), &[width]);
        Ok(Self { scale: read("weight")?, bias: read("bias")?, epsilon })
    }

    pub fn apply(&self, states: &mut [f32]) {
        let width = self.scale.len();
        for row in states.chunks_exact_mut(width) {
            let mean = Sum::new(row).dispatch() / width as f32;
            let variance = SumSquareSub::new(row, mean).dispatch() / width as f32;
            let options = NormalizeOptions {
                pre_scale_bias: mean,
                scale: (variance + self.epsilon).sqrt().recip(),
                element_scale: Some(&self.scale),
                bias: 0.0,
                element_bias: Some(&self.bias),
            };
            Normalize::new_mut(row, options).dispatch();
        }
    }
}

/// Self-attention within one text. Each row of `projected` holds a token's query, key and value.
pub(super) fn attend(projected: &[f32], width: usize, heads: usize) -> Result<Vec<f32>, ModelFlaw> {
    let (tokens, head_width) = (projected.len() / (3 * width), width / heads);
    let projected = NdTensorView::from_data([tokens, 3, heads, head_width], projected);
    let mut output = vec![0.0; tokens * width];
    let mut scores = vec![0.0; tokens * tokens];
    let mut mixed = vec![0.0; tokens * head_width];
    let gemm = kernel();
    for head in 0..heads {
        let [queries, keys, values] =
            [0, 1, 2].map(|part: usize| projected.slice((.., part, head, ..)));
        let scaled =
            GemmOptions { alpha: (head_width as f32).sqrt().recip(), ..GemmOptions::default() };
        gemm.gemm(
            &mut scores,
            GemmInputA::Unpacked(queries),
            GemmInputB::Unpacked(keys.transposed()),
            scaled,
        )
        .map_err(mismatch)?;
        for row in scores.chunks_exact_mut(tokens) {
            Softmax::new_mut(row).dispatch();
        }
        let shares =
            GemmInputA::Unpacked(NdTensorView::from_data([tokens, tokens], scores.as_slice()));
        gemm.gemm(&mut mixed, shares, GemmInputB::Unpacked(values), GemmOptions::default())
            .map_err(mismatch)?;
        for (row, part) in output.chunks_exact_mut(width).zip(mixed.chunks_exact(head_width)) {
            row[head * head_width..][..head_width].copy_from_slice(part);
        }
    }
    Ok(output)
}

pub(super) fn add(sum: &mut [f32], more: &[f32]) {
    sum.iter_mut().zip(more).for_each(|(sum, more)| *sum += more);
}

/// The matrix kernel for the widest vector instructions that this processor has.
fn kernel() -> GemmExecutor {
    GemmExecutor::default()
}

fn mismatch(cause: GemmError) -> ModelFlaw {
    t!("its tensors don't fit together: {cause}", cause)
}
