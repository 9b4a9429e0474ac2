//! Reads tensors from a `.safetensors` file.
//!
//! Tensors are read on demand rather than mapped: a multilingual model's word table is 380 MB, of
//! which a query needs a few rows, and a file that shrinks is then an error rather than a signal.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use serde::Deserialize;

use super::ModelFlaw;

pub(super) const FILE: &str = "model.safetensors";

/// Far above the 25 KB that a BERT model's list of tensors takes.
const HEADER_BYTES: u64 = 16 << 20;

pub(super) struct Weights {
    file: Mutex<File>,
    entries: HashMap<String, TensorInfo>,
    data_start: u64,
}

/// The header's `__metadata__` entry has none of these fields.
#[derive(Deserialize, Default)]
#[serde(default)]
struct TensorInfo {
    dtype: String,
    shape: Vec<usize>,
    data_offsets: [u64; 2],
}

/// A matrix in the file, whose shape has been checked. A vector is a matrix of one row.
pub(super) struct Table {
    start: u64,
    encoding: Encoding,
    rows: usize,
    columns: usize,
}

#[derive(Clone, Copy)]
enum Encoding {
    F32,
    F16,
    Bf16,
}

impl Encoding {
    fn bytes(self) -> usize {
        match self {
            Self::F32 => 4,
            Self::F16 | Self::Bf16 => 2,
        }
    }

    fn decode(self, bytes: &[u8]) -> Vec<f32> {
        let halves = bytes.as_chunks().0.iter().map(|half| u16::from_le_bytes(*half));
        match self {
            Self::F32 => bytes.as_chunks().0.iter().map(|word| f32::from_le_bytes(*word)).collect(),
            Self::F16 => halves.map(|bits| rten_simd::f16::from_bits(bits).to_f32()).collect(),
            Self::Bf16 => halves.map(|bits| f32::from_bits(u32::from(bits) << 16)).collect(),
        }
    }
}

impl Weights {
    pub fn open(folder: &Path) -> Result<Self, ModelFlaw> {
        let mut file = File::open(folder.join(FILE)).map_err(unreadable)?;
        let file_bytes = file.metadata().map_err(unreadable)?.len();
        let mut length = [0; 8];
        file.read_exact(&mut length).map_err(unreadable)?;
        if &length == b"version " {
            return Err(t!(
                "{file} is a Git LFS pointer: `git lfs pull` fetches the weights",
                file = FILE
            ));
        }
        let length = u64::from_le_bytes(length);
        if length > HEADER_BYTES {
            return Err(t!("{file} is not in the safetensors format", file = FILE));
        }
        let mut header = vec![0; length as usize];
        file.read_exact(&mut header).map_err(unreadable)?;
        let entries: HashMap<String, TensorInfo> = serde_json::from_slice(&header)
            .map_err(|cause| t!("{file} is damaged: {cause}", file = FILE, cause))?;
        let data_start = 8 + length;
        if entries
            .values()
            .any(|entry| entry.data_offsets[1].saturating_add(data_start) > file_bytes)
        {
            return Err(t!("{file} is cut short", file = FILE));
        }
        Ok(Self { file: Mutex::new(file), entries, data_start })
    }

    /// Finds a tensor and checks that it has this shape.
    pub fn table(&self, name: &str, shape: &[usize]) -> Result<Table, ModelFlaw> {
        // A model that was saved with its training head has the encoder under a prefix.
        let entry = ["", "bert.", "roberta."]
            .iter()
            .find_map(|prefix| self.entries.get(&format!("{prefix}{name}")))
            .ok_or_else(|| t!("{file} has no tensor {name}", file = FILE, name))?;
        let encoding = match entry.dtype.as_str() {
            "F32" => Encoding::F32,
            "F16" => Encoding::F16,
            "BF16" => Encoding::Bf16,
            other => {
                return Err(t!(
                    "{file} holds {other} numbers, not F32, F16 or BF16",
                    file = FILE,
                    other
                ));
            }
        };
        let [start, end] = entry.data_offsets;
        let bytes = shape
            .iter()
            .try_fold(encoding.bytes() as u64, |bytes, size| bytes.checked_mul(*size as u64));
        let (rows, columns) = match *shape {
            [rows, columns] => (rows, columns),
            _ => (1, shape.iter().product()),
        };
        if entry.shape != shape || bytes.is_none() || end.checked_sub(start) != bytes {
            return Err(t!(
                "{name} in {file} has shape {found}, but config.json implies {shape}",
                name,
                file = FILE,
                shape = format!("{shape:?}"),
                found = format!("{:?}", entry.shape)
            ));
        }
        Ok(Table { start: self.data_start + start, encoding, rows, columns })
    }

    /// All of a tensor, row by row.
    pub fn tensor(&self, name: &str, shape: &[usize]) -> Result<Vec<f32>, ModelFlaw> {
        let table = self.table(name, shape)?;
        self.rows(&table, 0, table.rows)
    }

    pub fn rows(&self, table: &Table, first: usize, count: usize) -> Result<Vec<f32>, ModelFlaw> {
        if first + count > table.rows {
            return Err(t!("the tokenizer and {file} don't belong together", file = FILE));
        }
        let row_bytes = table.columns * table.encoding.bytes();
        let mut bytes = vec![0; count * row_bytes];
        let mut file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        file.seek(SeekFrom::Start(table.start + first as u64 * row_bytes as u64))
            .map_err(unreadable)?;
        file.read_exact(&mut bytes).map_err(unreadable)?;
        drop(file);
        Ok(table.encoding.decode(&bytes))
    }
}

fn unreadable(cause: io::Error) -> ModelFlaw {
    match cause.kind() {
        io::ErrorKind::UnexpectedEof => t!("{file} is cut short", file = FILE),
        _ => t!("can't read {file}: {cause}", file = FILE, cause),
    }
}
