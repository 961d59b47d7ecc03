//! Messages over standard input and output. `Connection::stdio` would hang up at the first that is malformed.

use std::{
    io::{self, ErrorKind, Write},
    thread,
};

use lsp_server::{Connection, ErrorCode, Message};
use serde_json::json;

use crate::{Ending, serve};

/// Serves the client on standard input and output, until it leaves.
pub fn serve_stdio() -> Ending {
    let (server, Connection { sender, receiver }) = Connection::memory();
    // It is never joined, since a client may keep the pipe open after `exit`.
    thread::spawn(move || {
        loop {
            let is_connected = match Message::read(&mut io::stdin().lock()) {
                Ok(Some(message)) => sender.send(message).is_ok(),
                Err(error) if error.kind() == ErrorKind::InvalidData => report_unreadable().is_ok(),
                Ok(None) | Err(_) => false,
            };
            if !is_connected {
                break;
            }
        }
    });
    thread::scope(|scope| {
        scope.spawn(move || receiver.iter().try_for_each(|message| message.write(&mut io::stdout().lock())));
        serve(server)
    })
}

/// The reply has a null id, which `lsp_server::Response` cannot hold.
fn report_unreadable() -> io::Result<()> {
    let error = json!({ "code": ErrorCode::ParseError as i32, "message": "this is not a JSON-RPC message" });
    let (reply, mut out) =
        (json!({ "jsonrpc": "2.0", "id": null, "error": error }).to_string(), io::stdout().lock());
    write!(out, "Content-Length: {}\r\n\r\n{reply}", reply.len())?;
    out.flush()
}
