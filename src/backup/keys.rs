//! Locking and opening archives with `age`.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};
use std::str::FromStr;

use age::{DecryptError, Identity, Recipient, pq, scrypt, x25519};

use crate::error::IoContext;
use crate::store::files;
use crate::{Error, Result};

pub(super) const MAGIC: &[u8] = b"age-encryption.org/";
/// The `age` command's scrypt work factor: 256 MiB of memory, whatever this machine's speed.
const WORK_FACTOR: u8 = 18;
/// The highest work factor accepted, which takes 1 GiB. An archive may ask for any.
const MOST_WORK_FACTOR: u8 = 20;

/// What opens an encrypted backup.
#[derive(Clone)]
pub enum BackupKey {
    Passphrase(String),
    /// A file from `age-keygen`.
    IdentityFile(PathBuf),
}

/// The identities to try on an archive.
#[derive(Default)]
pub(crate) struct Opener(Vec<Box<dyn Identity + Send + Sync>>);

/// Whom an archive is encrypted to, and a way to read it back.
pub(crate) struct Seal {
    recipients: Vec<Box<dyn Recipient + Send>>,
    pub opener: Opener,
}

impl Seal {
    /// Encrypts to public keys, plus a throwaway key with which to check the archive after writing.
    #[expect(deprecated, reason = "`age-keygen` makes classic keys unless asked not to")]
    pub fn to_public_keys(keys: &[String]) -> Result<Self> {
        // `age` doesn't mix post-quantum and classic keys: a classic key would undo the protection.
        if keys.iter().all(|key| key.trim().starts_with("age1pq1")) {
            let passing = pq::Identity::generate();
            Self::with_passing_key(keys, passing.to_public(), passing)
        } else {
            let passing = x25519::Identity::generate();
            Self::with_passing_key(keys, passing.to_public(), passing)
        }
    }

    fn with_passing_key<R: Recipient + FromStr + Send + 'static>(
        keys: &[String],
        public: R,
        private: impl Identity + Send + Sync + 'static,
    ) -> Result<Self> {
        let mut recipients: Vec<Box<dyn Recipient + Send>> = vec![Box::new(public)];
        for (index, key) in keys.iter().enumerate() {
            // The error doesn't quote the key: the usual mistake is to give the secret one.
            let recipient: R = key.trim().parse().map_err(|_| {
                Error::invalid(t!("recipient {index} is not an age public key", index = index + 1))
                    .hint(t!("give the age1… line that `age-keygen` prints, all of one sort"))
            })?;
            recipients.push(Box::new(recipient));
        }
        Ok(Self { recipients, opener: Opener(vec![Box::new(private)]) })
    }

    pub fn opened_by(key: &BackupKey) -> Result<Self> {
        let recipients: Vec<Box<dyn Recipient + Send>> = match key {
            BackupKey::Passphrase(passphrase) => {
                let mut recipient = scrypt::Recipient::new(passphrase.clone().into());
                recipient.set_work_factor(WORK_FACTOR);
                vec![Box::new(recipient)]
            }
            BackupKey::IdentityFile(path) => {
                identity_file(path)?.to_recipients().map_err(|_| not_an_identity(path))?
            }
        };
        Ok(Self { recipients, opener: Opener::new(Some(key))? })
    }

    pub fn encryptor(&self) -> Result<age::Encryptor> {
        age::Encryptor::with_recipients(self.recipients.iter().map(|one| &**one as &dyn Recipient))
            .map_err(|cause| Error::invalid(t!("can't encrypt the backup: {cause}", cause)))
    }
}

impl Opener {
    pub fn new(key: Option<&BackupKey>) -> Result<Self> {
        Ok(Self(match key {
            None => Vec::new(),
            Some(BackupKey::Passphrase(passphrase)) if passphrase.is_empty() => {
                return Err(
                    Error::invalid(t!("the passphrase is empty")).hint(t!("give a longer one"))
                );
            }
            Some(BackupKey::Passphrase(passphrase)) => {
                let mut identity = scrypt::Identity::new(passphrase.clone().into());
                identity.set_max_work_factor(MOST_WORK_FACTOR);
                vec![Box::new(identity)]
            }
            Some(BackupKey::IdentityFile(path)) => {
                identity_file(path)?.into_identities().map_err(|_| not_an_identity(path))?
            }
        }))
    }

    pub(super) fn decrypt<R: Read>(
        &self,
        input: R,
        path: &Path,
    ) -> Result<age::stream::StreamReader<R>> {
        let damaged = |cause| super::refusal::damaged(path, cause);
        let decryptor = age::Decryptor::new(input).map_err(damaged)?;
        let (key, next_step) = if decryptor.is_scrypt() {
            ("passphrase", t!("type the right one at a terminal, or set OTOLITH_PASSPHRASE"))
        } else {
            (t!("private key"), t!("name the right key's file with --identity"))
        };
        let identities = self.0.iter().map(|one| &**one as &dyn Identity);
        decryptor.decrypt(identities).map_err(|cause| match cause {
            DecryptError::DecryptionFailed | DecryptError::NoMatchingKeys => {
                let given =
                    if self.0.is_empty() { t!("none was given") } else { t!("this is not it") };
                let path = path.display();
                Error::denied(t!(
                    "{path} is encrypted and needs its {key}, but {given}",
                    path,
                    key,
                    given
                ))
                .hint(next_step)
            }
            cause => damaged(cause),
        })
    }
}

pub(crate) fn needs_passphrase(path: &Path) -> bool {
    let decryptor = File::open(path).ok().map(|file| age::Decryptor::new(BufReader::new(file)));
    decryptor.and_then(Result::ok).is_some_and(|decryptor| decryptor.is_scrypt())
}

fn identity_file(path: &Path) -> Result<age::IdentityFile<age::NoCallbacks>> {
    let text = files::read_text(path)?.ok_or(std::io::ErrorKind::NotFound.into());
    age::IdentityFile::from_buffer(text.cannot("read", path)?.as_bytes())
        .map_err(|_| not_an_identity(path))
}

fn not_an_identity(path: &Path) -> Error {
    Error::invalid(t!("{path} holds no age private key", path = path.display()))
        .hint(t!("name the file that `age-keygen` wrote"))
}
