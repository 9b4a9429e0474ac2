//! A small tantivy index as one run of bytes, so that it is written, checked and mapped as one file.

use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tantivy::directory::error::{DeleteError, OpenReadError, OpenWriteError};
use tantivy::directory::{FileHandle, FileSlice, OwnedBytes, WatchCallback, WatchHandle, WritePtr};
use tantivy::{Directory, HasLen};

type PackContents = Vec<(PathBuf, Range<usize>)>;

/// The files end to end, after a table of where each lies.
pub(super) fn pack(
    directory: &dyn Directory,
    names: impl Iterator<Item = PathBuf>,
) -> io::Result<OwnedBytes> {
    // The mapped parts come first, so that they share few pages with the parts that are read.
    let mut names = Vec::from_iter(names);
    names.sort_by_key(|name| (is_text(name), is_postings(name)));
    let (mut contents, mut parts, mut end) = (PackContents::new(), Vec::new(), 0);
    for name in names {
        let part = match directory.open_read(&name) {
            Err(OpenReadError::FileDoesNotExist(_)) => continue,
            opened => opened.map_err(io::Error::other)?.read_bytes()?,
        };
        contents.push((name, end..end + part.len()));
        end += part.len();
        parts.push(part);
    }
    let mut bytes = postcard::to_stdvec(&contents).map_err(io::Error::other)?;
    bytes.reserve_exact(end);
    parts.iter().for_each(|part| bytes.extend_from_slice(part));
    Ok(OwnedBytes::new(bytes))
}

fn is_text(name: &Path) -> bool {
    name.extension().is_some_and(|extension| extension == "store")
}

fn is_postings(name: &Path) -> bool {
    name.extension().is_some_and(|extension| extension == "idx")
}

/// The read-only directory that packed bytes hold.
#[derive(Debug, Clone)]
pub(super) struct Unpacked {
    contents: Arc<PackContents>,
    body: FileSlice,
    /// `body`, read from the file when needed. If mapped, all text ever shown would stay in memory.
    unmapped: FileSlice,
    reads_postings: bool,
}

impl Unpacked {
    /// `file` is the one that `bytes` are mapped from, if any, with whether to read the postings from it too.
    pub fn new(bytes: &OwnedBytes, file: Option<(FileSlice, bool)>) -> io::Result<Self> {
        let (contents, body) =
            postcard::take_from_bytes::<PackContents>(bytes).map_err(io::Error::other)?;
        let whole = FileSlice::new(Arc::new(bytes.clone()));
        let (file, reads_postings) = file.unwrap_or_else(|| (whole.clone(), false));
        if file.len() != bytes.len()
            || contents.iter().any(|(_, range)| body.get(range.clone()).is_none())
        {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        Ok(Self {
            contents: Arc::new(contents),
            body: whole.slice_from_end(body.len()),
            unmapped: file.slice_from_end(body.len()),
            reads_postings,
        })
    }

    fn part(&self, path: &Path) -> Result<FileSlice, OpenReadError> {
        let found = self.contents.iter().find(|(name, _)| name.as_os_str() == path.as_os_str());
        let (_, range) = found.ok_or_else(|| OpenReadError::FileDoesNotExist(path.into()))?;
        let is_read = is_text(path) || self.reads_postings && is_postings(path);
        Ok(if is_read { &self.unmapped } else { &self.body }.slice(range.clone()))
    }
}

fn read_only() -> io::Error {
    io::ErrorKind::ReadOnlyFilesystem.into()
}

impl Directory for Unpacked {
    fn get_file_handle(&self, path: &Path) -> Result<Arc<dyn FileHandle>, OpenReadError> {
        Ok(Arc::new(self.part(path)?))
    }

    fn exists(&self, path: &Path) -> Result<bool, OpenReadError> {
        Ok(self.part(path).is_ok())
    }

    fn atomic_read(&self, path: &Path) -> Result<Vec<u8>, OpenReadError> {
        let bytes = self.part(path)?.read_bytes();
        Ok(bytes.map_err(|cause| OpenReadError::wrap_io_error(cause, path.into()))?.to_vec())
    }

    fn delete(&self, path: &Path) -> Result<(), DeleteError> {
        Err(DeleteError::IoError { io_error: Arc::new(read_only()), filepath: path.into() })
    }

    fn open_write(&self, path: &Path) -> Result<WritePtr, OpenWriteError> {
        Err(OpenWriteError::wrap_io_error(read_only(), path.into()))
    }

    fn atomic_write(&self, _: &Path, _: &[u8]) -> io::Result<()> {
        Err(read_only())
    }

    fn sync_directory(&self) -> io::Result<()> {
        Ok(())
    }

    fn watch(&self, _: WatchCallback) -> tantivy::Result<WatchHandle> {
        Ok(WatchHandle::empty())
    }
}
