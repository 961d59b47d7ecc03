//! Connects the server to standard input and output, with a limit on the size of a message.
//!
//! `lsp_server` parses the messages. Its own `Connection::stdio` is not used, because it allocates whatever length a header
//! claims, and so a damaged header would abort the process.

use std::{
    io::{self, BufRead, Read},
    panic::resume_unwind,
    thread,
};

use lsp_server::{Connection, Message};

use crate::server::{Ending, is_exit, serve};

const MAX_MESSAGE_MIB: u64 = 8;
const MAX_MESSAGE_BYTES: u64 = MAX_MESSAGE_MIB << 20;

/// Serves the client on standard input and output, until it leaves.
///
/// It fails at the first message that is too large or is not well-formed JSON-RPC, or if either stream fails.
pub fn serve_stdio() -> io::Result<Ending> {
    let (connection, Connection { sender, receiver }) = Connection::memory();
    let reader = thread::spawn(move || {
        let mut input = SizeLimit(io::stdin().lock());
        while let Some(message) = Message::read(&mut input)? {
            let is_last = is_exit(&message);
            if sender.send(message).is_err() || is_last {
                break;
            }
        }
        Ok(())
    });
    let writer = thread::spawn(move || {
        receiver.iter().try_for_each(|message| message.write(&mut io::stdout().lock()))
    });
    let ending = serve(connection);
    let [read, written] =
        [reader, writer].map(|thread| thread.join().unwrap_or_else(|panic| resume_unwind(panic)));
    read.and(written).map(|()| ending)
}

/// An input that fails at a header line that is over the limit, or that announces a message over it.
struct SizeLimit<R>(R);

impl<R: Read> Read for SizeLimit<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer)
    }
}

impl<R: BufRead> BufRead for SizeLimit<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        self.0.fill_buf()
    }

    fn consume(&mut self, amount: usize) {
        self.0.consume(amount);
    }

    /// Only headers are read by the line.
    fn read_line(&mut self, line: &mut String) -> io::Result<usize> {
        let length = self.0.by_ref().take(MAX_MESSAGE_BYTES + 1).read_line(line)?;
        let announced = line
            .split_once(':')
            .filter(|(name, _)| name.eq_ignore_ascii_case("Content-Length"))
            .and_then(|(_, value)| value.trim().parse().ok());
        if announced.unwrap_or(0).max(length as u64) > MAX_MESSAGE_BYTES {
            let cause = format!("a message may have at most {MAX_MESSAGE_MIB} MiB");
            return Err(io::Error::new(io::ErrorKind::InvalidData, cause));
        }
        Ok(length)
    }
}
