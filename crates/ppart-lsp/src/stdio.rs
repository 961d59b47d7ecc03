//! Messages over standard input and output. `Connection::stdio` would hang up at the first that is malformed.

use std::{
    io::{self, Write},
    thread,
};

use lsp_server::{Connection, ErrorCode, Message};
use serde_json::json;

use crate::{Ending, framing::read_body, serve};

/// Serves the client on standard input and output, until it leaves.
pub fn serve_stdio() -> Ending {
    let (server, Connection { sender, receiver }) = Connection::memory();
    // It is never joined, since a client may keep the pipe open after `exit`.
    thread::spawn(move || {
        while let Ok(body) = read_body(&mut io::stdin().lock()) {
            let is_connected = match body.map(|body| serde_json::from_slice::<Message>(&body)) {
                Ok(Ok(message)) => sender.send(message).is_ok(),
                Ok(Err(_)) => report_unreadable("this is not a JSON-RPC message").is_ok(),
                Err(refusal) => report_unreadable(&refusal).is_ok(),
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
fn report_unreadable(message: &str) -> io::Result<()> {
    let error = json!({ "code": ErrorCode::ParseError as i32, "message": message });
    let (reply, mut out) =
        (json!({ "jsonrpc": "2.0", "id": null, "error": error }).to_string(), io::stdout().lock());
    write!(out, "Content-Length: {}\r\n\r\n{reply}", reply.len())?;
    out.flush()
}
