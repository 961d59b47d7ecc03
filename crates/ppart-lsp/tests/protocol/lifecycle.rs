//! Starting, stopping, and surviving whatever comes between.

use lsp_server::{Connection, ErrorCode, Message, Notification, Request};
use ppart_lsp::Ending;
use serde_json::{Value, json};

use crate::client::{Client, emitter, position};

#[test]
fn requests_out_of_turn_or_shape_get_errors() {
    let client = Client::uninitialized();
    let code = |method, params| client.request(method, params).unwrap_err().code;
    assert_eq!(code("shutdown", Value::Null), ErrorCode::ServerNotInitialized as i32);
    client.request("initialize", json!(7)).unwrap();
    assert_eq!(code("initialize", json!({})), ErrorCode::InvalidRequest as i32);
    client.notify("textDocument/didOpen", json!([]));
    assert_eq!(code("no/such", json!({})), ErrorCode::MethodNotFound as i32);
    assert_eq!(code("textDocument/hover", json!({ "position": -1 })), ErrorCode::InvalidParams as i32);
    assert_eq!(
        code("textDocument/documentColor", json!({ "textDocument": { "uri": "%" } })),
        ErrorCode::RequestFailed as i32
    );
    client.request("shutdown", Value::Null).unwrap();
    assert_eq!(code("shutdown", Value::Null), ErrorCode::InvalidRequest as i32);
    client.notify("exit", Value::Null);
    assert_eq!(client.hang_up(), Ending::Orderly);
    assert_eq!(Client::new().hang_up(), Ending::Abrupt);
}

#[test]
fn a_burst_of_changes_is_checked_once() {
    let (client, server) = Connection::memory();
    let send = |message: Message| client.sender.send(message).unwrap();
    let notify = |method: &str, params| send(Notification::new(method.into(), params).into());
    send(Request::new(1.into(), "initialize".into(), json!({})).into());
    let item = json!({ "uri": "untitled:a", "languageId": "ppart", "version": 0, "text": "" });
    notify("textDocument/didOpen", json!({ "textDocument": item }));
    for version in 1..=50 {
        let document = json!({ "uri": "untitled:a", "version": version });
        notify(
            "textDocument/didChange",
            json!({ "textDocument": document, "contentChanges": [{ "text": "x = 1" }] }),
        );
    }
    std::thread::spawn(|| ppart_lsp::serve(server));
    let Some(Message::Notification(first)) = client.receiver.iter().nth(1) else { panic!("no diagnostics") };
    assert_eq!(first.params["version"], 50);
}

#[test]
fn no_text_or_position_breaks_a_request() {
    let lines = "profile = { let fé = rgb(1, 2, 3).x, y = \"é\", texture = 'a/😀' } # ppart: allow(x)\r\n\
                 on_death = [{ emitter = @A, params = { b = (fé } }]\rtint = #ff0000\nparams = $p";
    let whole = format!("\u{feff}$p = {{ q = $p }}\nparam a = 1 in 0..2\n{}", emitter("A", lines));
    let color = json!({ "red": 9, "green": -1, "blue": 0, "alpha": 0.5 });
    let options = json!({ "tabSize": 4, "insertSpaces": true });
    let params =
        json!({ "newName": "z", "context": { "diagnostics": [] }, "options": options, "color": color });
    let methods = "hover definition completion signatureHelp prepareRename rename codeAction formatting documentColor colorPresentation";
    let mut client = Client::new();
    let ask_all = |client: &Client| {
        for method in methods.split(' ') {
            let code = client.ask(method, params.clone()).err().map(|error| error.code);
            assert!(
                code.is_none_or(|code| code == ErrorCode::RequestFailed as i32),
                "{method} at {}",
                client.cursor
            );
        }
    };
    for name in ["a.peffect", "a.ppart", "a.scn"] {
        for (offset, _) in whole.char_indices() {
            let (before, after) = whole.split_at(offset);
            for text in [format!("{before}‸"), format!("‸{after}"), format!("{before}‸{after}")] {
                client.open(name, &text);
                ask_all(&client);
            }
        }
        for text in ["(".repeat(5000), "a = {".repeat(5000), "[A]".repeat(5000), "x = 1\n".repeat(200_000)] {
            client.open(name, &format!("‸{text}"));
            for place in [position(&text, text.len() / 2), json!({ "line": u32::MAX, "character": u32::MAX })]
            {
                client.cursor["position"] = place;
                ask_all(&client);
            }
        }
    }
}
