//! Files that come from the game's own callback.

use std::{
    ffi::{CString, c_char, c_void},
    io,
    path::{MAIN_SEPARATOR, Path},
    ptr,
};

use ppart::files::{Files, normalize_path};
use ppart_asset::{compiled, images};

use crate::boundary::array;

/// Gives ppart a file that another one names. It sets `*bytes` and `*length` and returns true, or returns false if there is no such file.
///
/// `path` is the written one, joined to the folder of the file that has it, with `/` between its parts. ppart copies the bytes before it
/// calls again or returns. One file may be asked for more than once. The callback must not throw or jump out.
pub type PpartReadFile = Option<
    unsafe extern "C" fn(
        user: *mut c_void,
        path: *const c_char,
        bytes: *mut *const u8,
        length: *mut usize,
    ) -> bool,
>;

pub(crate) struct Callback {
    read: PpartReadFile,
    user: *mut c_void,
}

impl Callback {
    /// `read` must keep the promises of its type when it is called with `user`.
    pub unsafe fn new(read: PpartReadFile, user: *mut c_void) -> Self {
        Self { read, user }
    }
}

impl Files for Callback {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let missing = |why| io::Error::new(io::ErrorKind::NotFound, why);
        let read = self.read.ok_or_else(|| missing("no `read` callback was given to fetch it"))?;
        let name = CString::new(normalize_path(path).to_string_lossy().replace(MAIN_SEPARATOR, "/"))?;
        let (mut start, mut length) = (ptr::null(), 0);
        // SAFETY: the pointers outlive the call, and `new` was promised the rest.
        if !unsafe { read(self.user, name.as_ptr(), &mut start, &mut length) } {
            return Err(missing("the `read` callback has no such file"));
        }
        // SAFETY: the callback's bytes last until it is called again.
        let bytes = unsafe { array("bytes", start, length) };
        let bytes = bytes.map_err(|_| {
            io::Error::other("the `read` callback returned true without setting the bytes and their length")
        })?;
        // One byte past the largest limit is enough to have a file of any size refused.
        let limit = compiled::MAX_BYTES.max(images::MAX_FILE_BYTES as usize);
        Ok(bytes[..bytes.len().min(limit + 1)].to_vec())
    }
}
