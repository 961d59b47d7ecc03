//! A client gets an optional part of the protocol only if it announces it.

use lsp_server::{ErrorCode, Message, Request};
use serde_json::{Value, json};

use crate::client::{Client, emitter};

fn bare() -> Client {
    Client::capable_of(json!({}))
}

fn ask(mut client: Client, text: &str, method: &str) -> Value {
    client.open("a.ppart", text);
    client.ask(method, json!({ "context": { "diagnostics": [] } })).unwrap()
}

#[test]
fn a_hover_is_in_the_first_format_that_the_client_lists() {
    let hover = |formats: Value| {
        let client = Client::capable_of(json!({ "textDocument": { "hover": { "contentFormat": formats } } }));
        ask(client, "x = ‸tan(0)", "hover")["contents"].take()
    };
    let plain = "tan(radians)\n\nsin divided by cos.\n\n- Type: number\n- Rate: constant\n- Range: 0";
    for formats in [Value::Null, json!([]), json!(["plaintext"]), json!(["plaintext", "markdown"]), json!(7)]
    {
        assert_eq!(hover(formats), json!({ "kind": "plaintext", "value": plain }));
    }
    let rich = hover(json!(["html", "markdown"]));
    assert_eq!(rich["kind"], "markdown");
    assert!(rich["value"].as_str().unwrap().starts_with("```ppart\ntan(radians)\n```\n\n`sin`"));
}

#[test]
fn plain_text_keeps_the_users_own_backticks() {
    let declaration = "let a = ( # ``` `b`\n1)";
    let hover = ask(bare(), &format!("{declaration}\nx = ‸a"), "hover");
    assert!(hover["contents"]["value"].as_str().unwrap().starts_with(declaration), "{hover}");
}

#[test]
fn completions_have_only_the_formats_and_kinds_that_the_client_knows() {
    let items = |client| ask(client, "x = ‸", "completion").as_array().unwrap().clone();
    let named = |items: &[Value], label| items.iter().find(|item| item["label"] == label).unwrap().clone();
    let (plain, rich) = (items(bare()), items(Client::new()));
    assert_eq!(named(&plain, "tan")["documentation"], "sin divided by cos.");
    assert_eq!(named(&rich, "tan")["documentation"]["kind"], "markdown");
    assert_eq!(named(&rich, "pi")["kind"], 21);
    for text in ["x = ‸", "blend = ‸", "‸", "texture = \"‸"] {
        let mut client = bare();
        client.save("art/a.png", "");
        let items = ask(client, text, "completion");
        let highest = items.as_array().unwrap().iter().map(|item| item["kind"].as_u64().unwrap()).max();
        assert!(highest.unwrap() <= 18, "{text}");
    }
}

#[test]
fn a_signature_for_a_bare_client_has_only_strings() {
    let signature = json!({
        "label": "tan(radians)",
        "documentation": "sin divided by cos.",
        "parameters": [{ "label": "radians" }],
    });
    let wanted =
        |active| json!({ "signatures": [signature], "activeSignature": 0, "activeParameter": active });
    assert_eq!(ask(bare(), "x = tan(‸", "signatureHelp"), wanted(0));
    assert_eq!(ask(bare(), "x = tan(1, ‸", "signatureHelp"), wanted(1));
}

#[test]
fn options_are_offered_only_to_a_client_that_takes_them() {
    let (plain, rich) = (bare().offer, Client::new().offer);
    assert_eq!(plain["renameProvider"], true);
    assert_eq!(rich["renameProvider"], json!({ "prepareProvider": true }));
    assert_eq!(plain["codeActionProvider"], Value::Null);
    assert_eq!(rich["codeActionProvider"]["codeActionKinds"], json!(["quickfix", "source.fixAll"]));
    assert_eq!(ask(bare(), "‸x = lfie", "codeAction"), json!([]));
}

#[test]
fn a_fix_is_marked_as_preferred_only_for_a_client_that_reads_that() {
    let literals = json!({ "codeActionLiteralSupport": { "codeActionKind": { "valueSet": [] } } });
    let client = Client::capable_of(json!({ "textDocument": { "codeAction": literals } }));
    let action = ask(client, "‸x = 1;", "codeAction")[0].take();
    assert!(action["edit"].is_object() && action.get("isPreferred").is_none(), "{action}");
    assert_eq!(ask(Client::new(), "‸x = 1;", "codeAction")[0]["isPreferred"], true);
}

#[test]
fn without_literals_a_fix_is_a_command() {
    let mut client = Client::capable_of(json!({ "workspace": { "applyEdit": true } }));
    client.open("a.ppart", "‸x = lfie");
    let command = client.ask("codeAction", json!({ "context": { "diagnostics": [] } })).unwrap()[0].take();
    assert_eq!(client.offer["codeActionProvider"], true);
    assert_eq!(client.offer["executeCommandProvider"]["commands"], json!([command["command"]]));

    let execute = Request::new(2.into(), "workspace/executeCommand".into(), &command);
    client.connection.sender.send(execute.into()).unwrap();
    let request = loop {
        if let Message::Request(request) = client.receive() {
            break request;
        }
    };
    assert_eq!(request.method, "workspace/applyEdit");
    assert_eq!(client.after("a.ppart", &request.params["edit"]), "x = life");
    while !matches!(client.receive(), Message::Response(_)) {}

    client.change("a.ppart", json!({ "text": "size = 1234" }));
    let refusal = client.request("workspace/executeCommand", command).unwrap_err();
    assert_eq!(refusal.code, ErrorCode::RequestFailed as i32);
}

#[test]
fn related_information_is_left_out_for_a_bare_client() {
    let mut client = bare();
    client.save("a.ppart", "y = sin()");
    client.open("a.peffect", &emitter("A", "profile = \"a.ppart\""));
    let found = client.expect("a.peffect", &["wrong-arguments"]);
    assert!(found[0].get("relatedInformation").is_none(), "{found}");
}

#[test]
fn files_are_watched_only_through_a_client_that_can_register_that() {
    for can_register in [true, false] {
        let watching = json!({ "didChangeWatchedFiles": { "dynamicRegistration": can_register } });
        let mut client = Client::capable_of(json!({ "workspace": watching }));
        client.notify("initialized", json!({}));
        client.open("a.ppart", "");
        assert_eq!(matches!(client.receive(), Message::Request(_)), can_register);
    }
}
