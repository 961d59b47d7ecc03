//! Encodings, and bytes that have none.

use ppart_syntax::{Code, MAX_FILE_BYTES, format_bytes};

use crate::{PROFILE, codes};

fn stored(bytes: &[u8]) -> Result<Vec<u8>, Vec<Code>> {
    format_bytes(bytes, PROFILE).map_err(codes)
}

fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(to_bytes).collect()
}

#[test]
fn bytes_that_are_not_utf8_are_kept() {
    assert_eq!(
        stored(b"x=1#caf\xe9 \xef\xbf\xbd \xf0\x9f\xff\ntexture=\"\xe0.png\"#\xc3").unwrap(),
        b"x = 1 #caf\xe9 \xef\xbf\xbd \xf0\x9f\xff\ntexture = \"\xe0.png\" #\xc3\n"
    );
}

#[test]
fn a_byte_order_mark_and_its_encoding_are_kept() {
    assert_eq!(stored(b"\xef\xbb\xbfx=1#\xe9").unwrap(), b"\xef\xbb\xbfx = 1 #\xe9\n");
    for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        assert_eq!(stored(&utf16("x=1#🔥\r\n", to_bytes)), Ok(utf16("x = 1 #🔥\r\n", to_bytes)));
    }
}

#[test]
fn damaged_utf16_is_refused() {
    for damage in [&[0x00, 0xd8][..], &[0x20]] {
        let bytes = [&utf16("x=1#", u16::to_le_bytes), damage].concat();
        assert_eq!(stored(&bytes), Err(vec![Code::BadEncoding]));
    }
}

#[test]
fn a_file_never_grows_too_large_to_read() {
    let text = |bytes: usize| format!("x=1\n#{}\n", "a".repeat(bytes - 6));
    assert_eq!(stored(text(MAX_FILE_BYTES - 2).as_bytes()).unwrap().len(), MAX_FILE_BYTES);
    assert_eq!(stored(text(MAX_FILE_BYTES - 1).as_bytes()), Err(vec![Code::FileTooLarge]));
    assert_eq!(
        stored(&utf16(&text(MAX_FILE_BYTES / 2 - 1), u16::to_le_bytes)),
        Err(vec![Code::FileTooLarge])
    );
}
