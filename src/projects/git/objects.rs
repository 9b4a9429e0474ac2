//! Reading single objects from a repository, loose or packed.

use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use flate2::bufread::ZlibDecoder;

/// Only commits are read, and none is near this size.
const MOST_BYTES: usize = 4 << 20;
/// Git's own limit on a chain of deltas is 50 by default, and 250 in old aggressive packs.
const MOST_DELTAS: usize = 300;
const INDEX_MAGIC: [u8; 8] = [0xff, b't', b'O', b'c', 0, 0, 0, 2];
/// Where an index's sorted IDs start: after its magic and 256 running counts.
const INDEX_IDS: u64 = 8 + 256 * 4;
const OFFSET_DELTA: u8 = 6;
const NAMED_DELTA: u8 = 7;

pub(super) struct Objects {
    folders: Vec<PathBuf>,
    packs: Vec<Pack>,
}

struct Pack {
    index: File,
    data: File,
}

impl Objects {
    pub fn open(git: &Path) -> Self {
        let own = git.join("objects");
        let borrowed = super::read(&own.join("info/alternates")).unwrap_or_default();
        let folders =
            Vec::from_iter(["."].into_iter().chain(borrowed.lines()).map(|to| own.join(to)));
        let listed = folders.iter().filter_map(|folder| fs::read_dir(folder.join("pack")).ok());
        let packs = listed.flatten().flatten().filter_map(|entry| Pack::open(&entry.path()));
        Self { packs: packs.collect(), folders }
    }

    /// The body of the object with this ID, in hex.
    pub fn read(&self, id: &str) -> Option<Vec<u8>> {
        let bytes = hex::decode(id).ok().filter(|bytes| matches!(bytes.len(), 20 | 32))?;
        let packed = |pack: &Pack| pack.read(pack.offset_of(&bytes)?, bytes.len(), MOST_DELTAS);
        let loose = |folder: &PathBuf| {
            let file = open(&folder.join(&id[..2]).join(&id[2..]))?;
            let mut object = inflate(std::io::BufReader::new(file))?;
            Some(object.split_off(memchr::memchr(0, &object)? + 1))
        };
        self.packs.iter().find_map(packed).or_else(|| self.folders.iter().find_map(loose))
    }
}

impl Pack {
    fn open(path: &Path) -> Option<Self> {
        let index = open(path.extension().filter(|kind| *kind == "idx").map(|_| path)?)?;
        let data = open(&path.with_extension("pack"))?;
        (bytes_at(&index, 0, 8)? == INDEX_MAGIC).then_some(Self { index, data })
    }

    fn number_at(&self, offset: u64, size: usize) -> Option<u64> {
        let bytes = bytes_at(&self.index, offset, size)?;
        Some(bytes.iter().fold(0, |number, byte| number << 8 | u64::from(*byte)))
    }

    fn offset_of(&self, id: &[u8]) -> Option<u64> {
        let count_to = |byte: u8| self.number_at(8 + 4 * u64::from(byte), 4);
        let (mut low, mut high) =
            (id[0].checked_sub(1).map_or(Some(0), count_to)?, count_to(id[0])?);
        let size = id.len() as u64;
        let position = loop {
            let middle = (low < high).then_some((low + high) / 2)?;
            match bytes_at(&self.index, INDEX_IDS + middle * size, id.len())?[..].cmp(id) {
                std::cmp::Ordering::Less => low = middle + 1,
                std::cmp::Ordering::Greater => high = middle,
                std::cmp::Ordering::Equal => break middle,
            }
        };
        // After the IDs come a checksum and an offset for each, then the offsets past 2 GiB.
        let count = count_to(u8::MAX)?;
        let offsets = INDEX_IDS + count * (size + 4);
        let offset = self.number_at(offsets + 4 * position, 4)?;
        match offset.checked_sub(1 << 31) {
            Some(long) => self.number_at(offsets + 4 * count + 8 * long, 8),
            None => Some(offset),
        }
    }

    fn read(&self, offset: u64, id_size: usize, deltas: usize) -> Option<Vec<u8>> {
        (&self.data).seek(SeekFrom::Start(offset)).ok()?;
        let mut input = std::io::BufReader::with_capacity(1024, &self.data);
        let mut byte = next(&mut input)?;
        let kind = byte >> 4 & 7;
        while byte & 0x80 != 0 {
            byte = next(&mut input)?;
        }
        let base = match kind {
            OFFSET_DELTA => offset.checked_sub(distance(&mut input)?)?,
            NAMED_DELTA => {
                let mut id = vec![0; id_size];
                input.read_exact(&mut id).ok()?;
                self.offset_of(&id)?
            }
            _ => return inflate(input),
        };
        let delta = inflate(input)?;
        patched(&self.read(base, id_size, deltas.checked_sub(1)?)?, &delta)
    }
}

/// How far back in its pack a delta's base lies.
fn distance(input: &mut impl Read) -> Option<u64> {
    let mut byte = next(input)?;
    let mut distance = u64::from(byte & 0x7f);
    while byte & 0x80 != 0 {
        byte = next(input)?;
        distance = distance.checked_add(1)?.checked_mul(0x80)? | u64::from(byte & 0x7f);
    }
    Some(distance)
}

/// A delta gives two sizes, then steps that each copy from the base or insert new bytes.
fn patched(base: &[u8], mut delta: &[u8]) -> Option<Vec<u8>> {
    for _size in 0..2 {
        while next(&mut delta)? & 0x80 != 0 {}
    }
    let mut object = Vec::new();
    while let Some(step) = next(&mut delta).filter(|_| object.len() < MOST_BYTES) {
        if step & 0x80 == 0 {
            object.extend_from_slice(delta.split_off(..usize::from(step))?);
            continue;
        }
        // Each of the step's bits says whether one byte of the start or the length follows.
        let mut number = |first_bit: usize, bytes: usize| {
            let mut present = (0..bytes).filter(|at| step >> (first_bit + at) & 1 == 1);
            present.try_fold(0, |sum, at| Some(sum | usize::from(next(&mut delta)?) << (8 * at)))
        };
        let (start, length) = (number(0, 4)?, number(4, 3)?);
        object.extend_from_slice(
            base.get(start..)?.get(..if length == 0 { 1 << 16 } else { length })?,
        );
    }
    Some(object)
}

/// Opens only a plain file, since opening a pipe would block.
fn open(path: &Path) -> Option<File> {
    path.is_file().then(|| File::open(path).ok())?
}

fn next(input: &mut impl Read) -> Option<u8> {
    let mut byte = [0];
    input.read_exact(&mut byte).ok().map(|()| byte[0])
}

fn bytes_at(mut file: &File, offset: u64, size: usize) -> Option<Vec<u8>> {
    let mut bytes = vec![0; size];
    file.seek(SeekFrom::Start(offset)).and_then(|_| file.read_exact(&mut bytes)).ok()?;
    Some(bytes)
}

fn inflate(input: impl std::io::BufRead) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    ZlibDecoder::new(input).take(MOST_BYTES as u64).read_to_end(&mut bytes).ok()?;
    Some(bytes)
}
