//! Cuts the input into messages. `Message::read` would allocate whatever a header asks for.

use std::io::{self, BufRead, ErrorKind, Read};

/// Room for the largest file, even if JSON has to escape its every byte.
const MAX_MESSAGE_BYTES: usize = 8 << 20;

/// Only this much of a header's line is kept, from its end.
const LINE_BYTES: usize = 256;

/// The next body, or why there is none. After a refusal, the next call passes over all that is not a header.
pub fn read_body(input: &mut impl BufRead) -> io::Result<Result<Vec<u8>, String>> {
    let mut length = None;
    loop {
        let line = String::from_utf8_lossy(&end_of_line(input)?).to_ascii_lowercase();
        // A body has no line end, so one that was refused shares a line with the next header.
        if let Some((_, number)) = line.rsplit_once("content-length:") {
            length = number.trim().parse::<usize>().ok();
        } else if line.trim().is_empty() {
            break;
        }
    }
    let Some(length) = length.filter(|&length| length <= MAX_MESSAGE_BYTES) else {
        return Ok(Err(format!(
            "a message needs a Content-Length of at most {} MiB",
            MAX_MESSAGE_BYTES >> 20
        )));
    };
    let mut body = vec![0; length];
    input.read_exact(&mut body).map(|()| Ok(body))
}

fn end_of_line(input: &mut impl BufRead) -> io::Result<Vec<u8>> {
    let mut line = Vec::new();
    while !line.ends_with(b"\n") {
        if input.take(1 << 16).read_until(b'\n', &mut line)? == 0 {
            return Err(ErrorKind::UnexpectedEof.into());
        }
        line.drain(..line.len().saturating_sub(LINE_BYTES));
    }
    Ok(line)
}
