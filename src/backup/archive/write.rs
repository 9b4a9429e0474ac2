//! Packing files.

use std::io::{self, Read, Write};

use flate2::write::GzEncoder;
use jiff::ZonedDateTime;
use zip::ZipWriter;
use zip::write::{SimpleFileOptions, StreamWriter};

use super::Format;

/// Whoever unpacks a backup by hand gets files that are theirs alone.
const MODE: u32 = 0o600;

pub(in crate::backup) enum Writer<W: Write> {
    Tar(Box<tar::Builder<GzEncoder<W>>>),
    Zip(Box<ZipWriter<StreamWriter<W>>>),
}

impl<W: Write> Writer<W> {
    pub fn new(format: Format, output: W) -> Self {
        match format {
            Format::TarGz => {
                Self::Tar(Box::new(tar::Builder::new(GzEncoder::new(output, Default::default()))))
            }
            Format::Zip => Self::Zip(Box::new(ZipWriter::new_stream(output))),
        }
    }

    /// `contents` must give exactly `size` bytes.
    pub fn add(
        &mut self,
        name: &str,
        size: u64,
        modified: &ZonedDateTime,
        mut contents: impl Read,
    ) -> io::Result<()> {
        match self {
            Self::Tar(tar) => {
                let mut header = tar::Header::new_gnu();
                header.set_size(size);
                header.set_mode(MODE);
                header.set_uid(0);
                header.set_gid(0);
                header.set_mtime(modified.timestamp().as_second().try_into().unwrap_or(0));
                tar.append_data(&mut header, name, contents)
            }
            Self::Zip(zip) => {
                let options = SimpleFileOptions::default()
                    .compression_method(zip::CompressionMethod::Deflated)
                    .unix_permissions(MODE)
                    .large_file(size >= u64::from(u32::MAX / 2))
                    .last_modified_time(dos_time(modified));
                zip.start_file(name, options)?;
                io::copy(&mut contents, zip).map(drop)
            }
        }
    }

    pub fn finish(self) -> io::Result<W> {
        match self {
            Self::Tar(tar) => tar.into_inner()?.finish(),
            Self::Zip(zip) => Ok(zip.finish()?.into_inner()),
        }
    }
}

fn dos_time(time: &ZonedDateTime) -> zip::DateTime {
    let [month, day, hour, minute, second] =
        [time.month(), time.day(), time.hour(), time.minute(), time.second()].map(i8::unsigned_abs);
    zip::DateTime::from_date_and_time(time.year().unsigned_abs(), month, day, hour, minute, second)
        .unwrap_or_default()
}
