//! The real `ppartc lsp` process. The server's own tests are in `ppart-lsp`.

use std::time::Duration;

use assert_cmd::{assert::Assert, cargo::cargo_bin_cmd};
use serde_json::Value;

const INITIALIZE: &str = r#"{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"capabilities":{}}}"#;
const EXIT: &str = r#"{"jsonrpc":"2.0","method":"exit"}"#;

fn send(messages: &[&str]) -> Assert {
    send_with(&["--stdio"], messages)
}

fn send_with(flags: &[&str], messages: &[&str]) -> Assert {
    let input: String =
        messages.iter().map(|body| format!("Content-Length: {}\r\n\r\n{body}", body.len())).collect();
    cargo_bin_cmd!("ppartc")
        .arg("lsp")
        .args(flags)
        .write_stdin(input)
        .timeout(Duration::from_secs(120))
        .assert()
}

#[test]
fn it_answers_on_standard_output() {
    let outcome = send(&[
        INITIALIZE,
        r#"{"jsonrpc":"2.0","method":"textDocument/didOpen","params":{"textDocument":
            {"uri":"untitled:1","languageId":"ppart","version":1,"text":"x=1 # é"}}}"#,
        r#"{"jsonrpc":"2.0","id":2,"method":"textDocument/formatting","params":
            {"textDocument":{"uri":"untitled:1"},"options":{"tabSize":4,"insertSpaces":true}}}"#,
        r#"{"jsonrpc":"2.0","id":3,"method":"shutdown"}"#,
        EXIT,
    ]);
    let output = String::from_utf8(outcome.success().stderr("").get_output().stdout.clone()).unwrap();
    let bodies = output.split("Content-Length: ").filter_map(|message| message.split_once("\r\n\r\n"));
    let replies: Vec<Value> = bodies.map(|(_, body)| serde_json::from_str(body).unwrap()).collect();
    assert!(replies.iter().any(|reply| reply["result"][0]["newText"] == "x = 1 # é\n"));
    assert_eq!(replies.last().unwrap()["id"], 3);
}

#[test]
fn it_takes_the_editors_process_id() {
    let id = std::process::id().to_string();
    for flags in [&["--stdio", &format!("--clientProcessId={id}")], &["--clientProcessId", &id]] {
        send_with(flags, &[INITIALIZE, r#"{"jsonrpc":"2.0","id":2,"method":"shutdown"}"#, EXIT]).success();
    }
}

#[test]
fn it_fails_if_the_client_leaves_without_shutdown() {
    send(&[INITIALIZE, EXIT]).code(1);
    send(&[INITIALIZE]).code(1);
}

#[test]
fn a_malformed_message_ends_it_with_the_cause() {
    for (input, cause) in [
        ("Content-Length: 4\r\n\r\n{ é", "malformed LSP payload"),
        ("Content-Length: -1\r\n\r\n", "invalid digit"),
        ("hello\n", "malformed header"),
        ("Content-Length: 99999999999999\r\n\r\n{}", "at most 8 MiB"),
        ("content-length: 18446744073709551615\r\n\r\n{}", "at most 8 MiB"),
        (&"x".repeat(9 << 20), "at most 8 MiB"),
    ] {
        let mut command = cargo_bin_cmd!("ppartc");
        let outcome =
            command.arg("lsp").write_stdin(input).timeout(Duration::from_secs(120)).assert().code(1);
        let error = String::from_utf8_lossy(&outcome.get_output().stderr);
        assert!(error.starts_with("error: the connection") && error.contains(cause), "{error}");
    }
}
