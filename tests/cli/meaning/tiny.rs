//! A BERT with random weights, small enough to write out, and its forward pass in the plainest form.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde_json::{Value, json};

pub const WORDS: [&str; 12] =
    ["[UNK]", "[CLS]", "[SEP]", "the", "key", "##s", "is", "here", "query", "passage", ":", "猫"];
const WIDTH: usize = 24;
const WIDE: usize = 40;
const HEADS: usize = 3;
const LAYERS: usize = 2;
const POSITIONS: usize = 16;

type Rows = Vec<Vec<f64>>;

pub struct Tiny {
    tensors: BTreeMap<String, (Vec<usize>, Vec<f32>)>,
    seed: u64,
}

impl Tiny {
    pub fn new(seed: u64) -> Self {
        let mut model = Self { tensors: BTreeMap::new(), seed };
        for (name, rows) in [("word", WORDS.len()), ("position", POSITIONS), ("token_type", 2)] {
            model.add(format!("embeddings.{name}_embeddings.weight"), &[rows, WIDTH]);
        }
        model.add_layer("embeddings.LayerNorm", &[WIDTH]);
        for layer in (0..LAYERS).map(|n| format!("encoder.layer.{n}")) {
            for part in ["self.query", "self.key", "self.value", "output.dense"] {
                model.add_layer(&format!("{layer}.attention.{part}"), &[WIDTH, WIDTH]);
            }
            model.add_layer(&format!("{layer}.attention.output.LayerNorm"), &[WIDTH]);
            model.add_layer(&format!("{layer}.intermediate.dense"), &[WIDE, WIDTH]);
            model.add_layer(&format!("{layer}.output.dense"), &[WIDTH, WIDE]);
            model.add_layer(&format!("{layer}.output.LayerNorm"), &[WIDTH]);
        }
        model
    }

    fn add_layer(&mut self, name: &str, shape: &[usize]) {
        self.add(format!("{name}.weight"), shape);
        self.add(format!("{name}.bias"), &shape[..1]);
    }

    /// Multiples of 1/128, which every supported number format holds exactly.
    fn add(&mut self, name: String, shape: &[usize]) {
        let centre = if name.ends_with("LayerNorm.weight") { 1.0 } else { 0.0 };
        let values = (0..shape.iter().product()).map(|_: usize| {
            self.seed =
                self.seed.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            centre + ((self.seed >> 58) as f32 - 32.0) / 128.0
        });
        let values = values.collect();
        self.tensors.insert(name, (shape.to_vec(), values));
    }

    /// The files of the model, by name. `number` is F32 or BF16.
    pub fn files(&self, number: &str) -> BTreeMap<String, Vec<u8>> {
        let config = json!({
            "model_type": "bert", "hidden_act": "gelu", "hidden_size": WIDTH, "intermediate_size": WIDE,
            "num_attention_heads": HEADS, "num_hidden_layers": LAYERS, "max_position_embeddings": POSITIONS,
            "type_vocab_size": 2, "vocab_size": WORDS.len(),
        });
        let tokenizer = json!({
            "normalizer": {"type": "BertNormalizer", "lowercase": true, "handle_chinese_chars": true},
            "pre_tokenizer": {"type": "BertPreTokenizer"},
            "post_processor": {"type": "BertProcessing", "cls": ["[CLS]", 1], "sep": ["[SEP]", 2]},
            "model": {"type": "WordPiece", "unk_token": "[UNK]", "vocab": BTreeMap::from_iter(WORDS.iter().zip(0..))},
        });
        BTreeMap::from([
            ("config.json".into(), config.to_string().into_bytes()),
            ("tokenizer.json".into(), tokenizer.to_string().into_bytes()),
            ("model.safetensors".into(), self.safetensors(number)),
        ])
    }

    fn safetensors(&self, number: &str) -> Vec<u8> {
        let (mut header, mut data) = (json!({"__metadata__": {"format": "pt"}}), Vec::new());
        for (name, (shape, values)) in &self.tensors {
            let start = data.len();
            data.extend(values.iter().flat_map(|v| {
                v.to_le_bytes().into_iter().skip(if number == "F32" { 0 } else { 2 })
            }));
            header[name] =
                json!({"dtype": number, "shape": shape, "data_offsets": [start, data.len()]});
        }
        let header = header.to_string();
        [&(header.len() as u64).to_le_bytes()[..], header.as_bytes(), &data].concat()
    }

    pub fn write(&self, folder: &Path, number: &str) -> String {
        fs::create_dir_all(folder.join("1_Pooling")).unwrap();
        self.files(number)
            .into_iter()
            .for_each(|(name, bytes)| fs::write(folder.join(name), bytes).unwrap());
        folder.to_str().unwrap().into()
    }

    /// A row for each of the tokens, which are parted by spaces.
    pub fn forward(&self, tokens: &str) -> Rows {
        let [words, positions, types] = ["word", "position", "token_type"]
            .map(|name| self.rows(&format!("embeddings.{name}_embeddings.weight")));
        let ids =
            tokens.split(' ').map(|token| WORDS.iter().position(|word| *word == token).unwrap());
        let embedded =
            ids.zip(&positions).map(|(id, position)| sum(&sum(&words[id], position), &types[0]));
        let mut states: Rows = embedded.map(|row| self.norm("embeddings", &row)).collect();
        for layer in (0..LAYERS).map(|n| format!("encoder.layer.{n}")) {
            let linear = |part: &str, row: &[f64]| self.linear(&format!("{layer}.{part}"), row);
            let [queries, keys, values]: [Rows; 3] = ["query", "key", "value"].map(|part| {
                states.iter().map(|row| linear(&format!("attention.self.{part}"), row)).collect()
            });
            for (state, query) in states.iter_mut().zip(&queries) {
                let attended = linear("attention.output.dense", &attend(query, &keys, &values));
                let middle =
                    self.norm(&format!("{layer}.attention.output"), &sum(state, &attended));
                let wide: Vec<f64> =
                    linear("intermediate.dense", &middle).into_iter().map(gelu).collect();
                *state = self.norm(
                    &format!("{layer}.output"),
                    &sum(&middle, &linear("output.dense", &wide)),
                );
            }
        }
        states
    }

    pub fn mean(&self, tokens: &str) -> Vec<f64> {
        self.forward(tokens).into_iter().reduce(|a, b| sum(&a, &b)).unwrap()
    }

    fn rows(&self, name: &str) -> Rows {
        let (shape, values) = &self.tensors[name];
        values
            .chunks(*shape.last().unwrap())
            .map(|row| row.iter().map(|v| f64::from(*v)).collect())
            .collect()
    }

    fn linear(&self, name: &str, input: &[f64]) -> Vec<f64> {
        let products: Vec<f64> =
            self.rows(&format!("{name}.weight")).iter().map(|row| dot(row, input)).collect();
        sum(&products, &self.rows(&format!("{name}.bias"))[0])
    }

    fn norm(&self, name: &str, row: &[f64]) -> Vec<f64> {
        let [scale, bias] =
            ["weight", "bias"].map(|part| self.rows(&format!("{name}.LayerNorm.{part}")).concat());
        let mean = row.iter().sum::<f64>() / WIDTH as f64;
        let deviation = (row.iter().map(|x| (x - mean).powi(2)).sum::<f64>() / WIDTH as f64).sqrt();
        (0..WIDTH).map(|i| (row[i] - mean) / deviation * scale[i] + bias[i]).collect()
    }
}

fn attend(query: &[f64], keys: &Rows, values: &Rows) -> Vec<f64> {
    let size = WIDTH / HEADS;
    let column = |i: usize| {
        let head = i / size * size..(i / size + 1) * size;
        let score = |key: &Vec<f64>| {
            (dot(&query[head.clone()], &key[head.clone()]) / (size as f64).sqrt()).exp()
        };
        let total: f64 = keys.iter().map(score).sum();
        keys.iter().zip(values).map(|(key, value)| score(key) / total * value[i]).sum()
    };
    (0..WIDTH).map(column).collect()
}

/// `x` times the normal distribution's area below it, summed in strips.
fn gelu(x: f64) -> f64 {
    const STRIPS: u32 = 200;
    let step = x / f64::from(STRIPS);
    let area: f64 =
        (0..STRIPS).map(|n| (-((f64::from(n) + 0.5) * step).powi(2) / 2.0).exp() * step).sum();
    x * (0.5 + area / std::f64::consts::TAU.sqrt())
}

fn sum(a: &[f64], b: &[f64]) -> Vec<f64> {
    a.iter().zip(b).map(|(a, b)| a + b).collect()
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// Compares what `model embed` printed with the direction of `expected`.
#[track_caller]
pub fn assert_same_direction(answer: &Value, expected: &[f64]) {
    let found: Vec<f64> = serde_json::from_value(answer["vector"].clone()).unwrap();
    let length = dot(expected, expected).sqrt();
    assert_eq!(found.len(), expected.len());
    assert!(
        found.iter().zip(expected).all(|(a, b)| (a - b / length).abs() < 1e-4),
        "{found:?}\n{expected:?}"
    );
}
