//! Checks what comes in from C, and turns errors and panics into a message on the way out.

use std::{
    cell::RefCell,
    ffi::{CStr, CString, c_char},
    fmt::Display,
    panic::{self, AssertUnwindSafe},
    ptr, slice,
};

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

/// Why a call failed.
pub(crate) struct Failure(String);

impl<T: Display> From<T> for Failure {
    fn from(cause: T) -> Self {
        Self(cause.to_string())
    }
}

pub(crate) type Outcome<T = ()> = Result<T, Failure>;

/// Why the last call that failed on this thread did so. It is never null, and lasts until the next failure on this thread.
///
/// For a broken file it is the compiler's whole report, over several lines.
#[unsafe(no_mangle)]
pub extern "C" fn ppart_error() -> *const c_char {
    LAST_ERROR.try_with(|message| message.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

/// Runs the body of the C function with this name, and says whether it succeeded.
pub(crate) fn call(function: &str, body: impl FnOnce() -> Outcome) -> bool {
    let Failure(cause) = match panic::catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => return true,
        Ok(Err(failure)) => failure,
        Err(payload) => {
            let text = payload.downcast_ref::<String>().map(String::as_str);
            let text = text.or(payload.downcast_ref::<&str>().copied()).unwrap_or_default();
            format!("ppart has a bug; please report it, and free what this call was given: {text}").into()
        }
    };
    // A thread that is ending may have lost its storage already.
    _ = LAST_ERROR.try_with(|message| message.replace(c_string(&format!("{function}: {cause}"))));
    false
}

/// The same for a function that makes a handle, which is null if it failed.
pub(crate) fn create<T>(function: &str, body: impl FnOnce() -> Outcome<T>) -> *mut T {
    let mut handle = ptr::null_mut();
    call(function, || body().map(|value| handle = Box::into_raw(Box::new(value))));
    handle
}

/// Frees a handle that is null or came from [`create`].
pub(crate) unsafe fn free<T>(function: &str, handle: *mut T) {
    if !handle.is_null() {
        // SAFETY: it came from `Box::into_raw`, and the caller gives it up.
        call(function, || checked("the handle", handle).map(|()| drop(unsafe { Box::from_raw(handle) })));
    }
}

/// Text for C. A zero inside it would cut it short, so that is written out.
pub(crate) fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\\0")).unwrap_or_default()
}

fn checked<T>(name: &str, pointer: *const T) -> Outcome {
    if pointer.is_null() {
        return Err(format!("`{name}` is null").into());
    }
    if !pointer.is_aligned() {
        return Err(format!("`{name}` is not aligned, so it does not point at what this call needs").into());
    }
    Ok(())
}

/// What the parameter `name` points at. Unless it is null, it must be valid, and nothing may change it during `'a`.
pub(crate) unsafe fn shared<'a, T>(name: &str, pointer: *const T) -> Outcome<&'a T> {
    // SAFETY: it is not null and is aligned, and the caller promises the rest.
    checked(name, pointer).map(|()| unsafe { &*pointer })
}

/// The same for something to change, which nothing else may use during `'a`.
pub(crate) unsafe fn exclusive<'a, T>(name: &str, pointer: *mut T) -> Outcome<&'a mut T> {
    // SAFETY: as in `shared`.
    checked(name, pointer).map(|()| unsafe { &mut *pointer })
}

/// The same for `count` items. An empty array may be null.
pub(crate) unsafe fn array<'a, T>(name: &str, items: *const T, count: usize) -> Outcome<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    if count > isize::MAX as usize / size_of::<T>() {
        return Err(format!("`{name}` cannot have {count} items; was its length negative?").into());
    }
    // SAFETY: as in `shared`, and its size fits an `isize`.
    checked(name, items).map(|()| unsafe { slice::from_raw_parts(items, count) })
}

/// The same for a string that ends in a zero.
pub(crate) unsafe fn text<'a>(name: &str, pointer: *const c_char) -> Outcome<&'a str> {
    checked(name, pointer)?;
    // SAFETY: as in `shared`.
    let bytes = unsafe { CStr::from_ptr(pointer) };
    bytes.to_str().map_err(|_| format!("`{name}` is not UTF-8: {bytes:?}").into())
}

/// Sets what the parameter `name` points at, which may not have been initialised.
pub(crate) unsafe fn put<T: Copy>(name: &str, place: *mut T, value: T) -> Outcome {
    // SAFETY: as in `shared`. Nothing is read.
    checked(name, place).map(|()| unsafe { place.write(value) })
}

/// Lends C the array that `make` gives, through the parameter `name` and `count`. They are emptied first, so a caller that ignores a
/// failure loops over nothing.
pub(crate) unsafe fn lend<'a, T: 'a>(
    name: &str,
    items: *mut *const T,
    count: *mut usize,
    make: impl FnOnce() -> Outcome<&'a [T]>,
) -> Outcome {
    // SAFETY: the caller promises that both are null or can be written.
    let set = |start, len| unsafe { put("count", count, len).and(put(name, items, start)) };
    set(ptr::null(), 0)?;
    let made = make()?;
    if made.is_empty() { Ok(()) } else { set(made.as_ptr(), made.len()) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_failure_with_a_message() {
        assert!(create::<u8>("ppart_x", || panic!("index {} of\0 3", 7)).is_null());
        let message = LAST_ERROR.with_borrow(|message| message.to_str().unwrap().to_owned());
        assert!(
            message.starts_with("ppart_x: ppart has a bug") && message.ends_with("index 7 of\\0 3"),
            "{message}"
        );
    }
}
