//! What node calls in place of `main`. The request and the answer pass through one buffer in the module's memory.

#![allow(unsafe_code, reason = "exports need fixed names")]

use std::sync::Mutex;

static BUFFER: Mutex<Vec<u8>> = Mutex::new(Vec::new());

/// Where to write a request of this many bytes.
// SAFETY: nothing else in the module has this name.
#[unsafe(no_mangle)]
extern "C" fn ppart_request(length: usize) -> *mut u8 {
    let mut buffer = BUFFER.lock().expect("there is one thread");
    buffer.resize(length, 0);
    buffer.as_mut_ptr()
}

/// Where the answer is. A zero ends it.
// SAFETY: nothing else in the module has this name.
#[unsafe(no_mangle)]
extern "C" fn ppart_answer() -> *const u8 {
    let mut buffer = BUFFER.lock().expect("there is one thread");
    let answer = crate::answer(&buffer).unwrap_or_else(|error| format!("error: {error:#}"));
    *buffer = (answer + "\0").into_bytes();
    buffer.as_ptr()
}
