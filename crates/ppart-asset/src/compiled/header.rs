//! The first 20 bytes of a compiled file, which are the same in every version.
//!
//! | bytes | what |
//! | --- | --- |
//! | 7 | [`MAGIC`] |
//! | 1 | 0 for a profile, 1 for an effect |
//! | 4 | the version, little-endian like the rest |
//! | 4 | the length of what follows the header |
//! | 4 | the CRC-32 of the first 16 bytes and of what follows the header |

use super::{Fault, MAX_BYTES, VERSION};

/// No text file starts so, and one whose line endings have been converted no longer does.
pub const MAGIC: [u8; 7] = *b"\x89PPB\r\n\0";

const LENGTH: usize = 20;

/// What a file says of its contents.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Header {
    /// Whether they are an effect, and not a profile.
    pub is_effect: bool,
    /// Their format.
    pub version: u32,
}

/// Whether the start of a file is that of a compiled effect.
pub fn is_effect(start: &[u8]) -> bool {
    start.strip_prefix(&MAGIC).is_some_and(|rest| rest.first() == Some(&1))
}

impl Header {
    /// The file that has this header and these contents.
    pub fn seal(self, contents: &[u8]) -> Vec<u8> {
        let [version, length] = [self.version, contents.len() as u32].map(u32::to_le_bytes);
        let start = [&MAGIC[..], &[self.is_effect.into()], &version, &length].concat();
        [&start[..], &checksum(&start, contents).to_le_bytes(), contents].concat()
    }

    /// Checks a file's header, and returns it with the contents.
    pub fn unseal(bytes: &[u8]) -> Result<(Self, &[u8]), Fault> {
        let damaged = |reason: &str| Err(Fault::Damaged(reason.into()));
        if !bytes.starts_with(&MAGIC[..bytes.len().min(4)]) {
            return Err(Fault::NotCompiled);
        }
        let (header, contents) = bytes.split_first_chunk::<LENGTH>().ok_or(Fault::Truncated)?;
        let [version, length, stored] = [2, 3, 4].map(|word| u32::from_le_bytes(header.as_chunks().0[word]));
        match version {
            _ if !header.starts_with(&MAGIC) => damaged("its line endings have been converted"),
            _ if version > VERSION => Err(Fault::Newer(version)),
            _ if bytes.len() > MAX_BYTES => Err(Fault::TooLarge),
            _ if contents.len() < length as usize => Err(Fault::Truncated),
            _ if checksum(&header[..LENGTH - 4], contents) != stored => damaged("its checksum is wrong"),
            _ => Ok((Self { is_effect: is_effect(header), version }, contents)),
        }
    }
}

fn checksum(start: &[u8], contents: &[u8]) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    [start, contents].into_iter().for_each(|bytes| hasher.update(bytes));
    hasher.finalize()
}
