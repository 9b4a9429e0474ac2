//! The bytes of a vector file: a header, then records of one size, each with its own checksum.

use rten_simd::{Isa, SimdOp};
use xxhash_rust::xxh3::xxh3_64;

/// Raise the number whenever the same text would get other bytes.
const MAGIC: [u8; 8] = *b"otovec01";
const CHECKSUM_BYTES: usize = 4;
/// The text's hash and the vector's scale.
const RECORD_HEAD_BYTES: usize = 12;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Header {
    /// Random, and new each time that the file is rewritten rather than appended to.
    pub generation: u64,
    pub width: u32,
    pub floor: f32,
}

impl Header {
    pub const BYTES: usize = 28;

    pub fn to_bytes(self) -> Vec<u8> {
        let Self { generation, width, floor } = self;
        sealed(
            [&MAGIC[..], &generation.to_le_bytes(), &width.to_le_bytes(), &floor.to_le_bytes()]
                .concat(),
        )
    }

    pub fn parse(bytes: &[u8]) -> Option<Self> {
        let (generation, rest) = unsealed(bytes)?.strip_prefix(&MAGIC)?.split_first_chunk()?;
        let (width, floor) = rest.split_first_chunk()?;
        Some(Self {
            generation: u64::from_le_bytes(*generation),
            width: u32::from_le_bytes(*width),
            floor: f32::from_le_bytes(*floor.first_chunk()?),
        })
    }

    pub fn record_bytes(self) -> usize {
        RECORD_HEAD_BYTES + self.width as usize + CHECKSUM_BYTES
    }
}

/// A byte for each dimension: a quarter of the size, and cosines move by about 0.001.
pub(super) fn record(hash: u64, vector: &[f32]) -> Vec<u8> {
    let Quantized { scale, values } = Quantized::new(vector);
    let mut bytes = [&hash.to_le_bytes()[..], &scale.to_le_bytes()].concat();
    bytes.extend(values.iter().map(|value| *value as u8));
    sealed(bytes)
}

/// `None` if the record is damaged.
pub(super) fn hash_of(record: &[u8]) -> Option<u64> {
    unsealed(record)?.first_chunk().copied().map(u64::from_le_bytes)
}

/// Whether a record, which must be known to be whole, belongs to this hash.
pub(super) fn is_for(record: &[u8], hash: u64) -> bool {
    record.first_chunk() == Some(&hash.to_le_bytes())
}

pub(super) struct Quantized {
    scale: f32,
    /// Within the range of `i8`. Processors multiply and add pairs of `i16` in one instruction.
    values: Vec<i16>,
}

impl Quantized {
    pub fn new(vector: &[f32]) -> Self {
        let scale =
            vector.iter().fold(f32::MIN_POSITIVE, |largest, value| largest.max(value.abs()))
                / 127.0;
        Self { scale, values: vector.iter().map(|value| (value / scale).round() as i16).collect() }
    }

    pub fn cosine(&self, record: &[u8]) -> f32 {
        let (head, values) = record.split_at(RECORD_HEAD_BYTES);
        let scale = head.last_chunk().copied().map_or(0.0, f32::from_le_bytes);
        Dot(&self.values, values).dispatch() as f32 * self.scale * scale
    }
}

struct Dot<'a>(&'a [i16], &'a [u8]);

/// A plain loop, which `dispatch` has compiled once for each set of vector instructions.
impl SimdOp for Dot<'_> {
    type Output = i32;

    #[inline(always)]
    fn eval<I: Isa>(self, _: I) -> i32 {
        self.0.iter().zip(self.1).map(|(a, b)| i32::from(*a) * i32::from(*b as i8)).sum()
    }
}

fn checksum(bytes: &[u8]) -> [u8; CHECKSUM_BYTES] {
    (xxh3_64(bytes) as u32).to_le_bytes()
}

fn sealed(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes.extend(checksum(&bytes));
    bytes
}

fn unsealed(bytes: &[u8]) -> Option<&[u8]> {
    let (body, found) = bytes.split_last_chunk()?;
    (*found == checksum(body)).then_some(body)
}
