//! SHA-256 of files and streams, in hex.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use sha2::{Digest, Sha256};

use super::read::unless_missing;
use crate::Result;
use crate::error::IoContext;

/// A reader that hashes and counts the bytes read through it.
pub(crate) struct Hasher<R> {
    input: R,
    state: Sha256,
    bytes: u64,
}

impl<R> Hasher<R> {
    pub fn new(input: R) -> Self {
        Self { input, state: Sha256::new(), bytes: 0 }
    }

    pub fn length(&self) -> u64 {
        self.bytes
    }

    pub fn hash(self) -> String {
        hex::encode(self.state.finalize())
    }
}

impl<R: Read> Read for Hasher<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.input.read(buffer)?;
        self.state.update(&buffer[..length]);
        self.bytes += length as u64;
        Ok(length)
    }
}

/// `None` if there is no such file.
pub(crate) fn hash(path: &Path) -> Result<Option<String>> {
    let read = || {
        let mut file = Hasher::new(File::open(path)?);
        io::copy(&mut file, &mut io::sink())?;
        Ok(file.hash())
    };
    unless_missing(read()).cannot("read", path)
}

pub(crate) fn hash_of(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}
