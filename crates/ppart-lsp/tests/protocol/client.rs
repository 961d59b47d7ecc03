//! A small editor. In the text that it is given, `‸` marks the cursor.

use std::{
    collections::HashMap,
    fs,
    thread::{self, JoinHandle},
    time::Duration,
};

use lsp_server::{Connection, Message, Notification, Request, ResponseError};
use ppart_lsp::Ending;
use serde_json::{Value, json};
use tempfile::TempDir;
use url::Url;

/// Only a server that has hung takes this long.
const PATIENCE: Duration = Duration::from_secs(120);

pub struct Client {
    pub connection: Connection,
    server: JoinHandle<Ending>,
    folder: TempDir,
    /// By URI.
    texts: HashMap<String, String>,
    /// The last `‸`, as the params of a request.
    pub cursor: Value,
    /// The server's capabilities.
    pub offer: Value,
}

/// A named block with a 3D emitter.
pub fn emitter(name: &str, lines: &str) -> String {
    format!("[{name}]\n[ParticleEmitter3D]\n{lines}\n[/ParticleEmitter3D]\n[/{name}]\n")
}

/// In UTF-16.
pub fn position(text: &str, offset: usize) -> Value {
    let before = text[..offset].replace("\r\n", "\n").replace('\r', "\n");
    let line = before.rsplit('\n').next().unwrap();
    json!({ "line": before.matches('\n').count(), "character": line.encode_utf16().count() })
}

fn offset(text: &str, wanted: &Value) -> usize {
    (0..=text.len())
        .rfind(|&offset| text.is_char_boundary(offset) && position(text, offset) == *wanted)
        .unwrap()
}

impl Client {
    pub fn uninitialized() -> Self {
        let (connection, other_end) = Connection::memory();
        let server = thread::spawn(|| ppart_lsp::serve(other_end));
        Self {
            connection,
            server,
            folder: TempDir::new().unwrap(),
            texts: HashMap::new(),
            cursor: Value::Null,
            offer: Value::Null,
        }
    }

    /// One that can do all that the server has a use for, and counts in UTF-16.
    pub fn new() -> Self {
        let formats = ["markdown", "plaintext"];
        let kinds: Vec<u32> = (1..=25).collect();
        let document = json!({
            "codeAction": {
                "codeActionLiteralSupport": { "codeActionKind": { "valueSet": ["quickfix", "source"] } },
                "isPreferredSupport": true,
            },
            "completion": {
                "completionItem": { "documentationFormat": formats },
                "completionItemKind": { "valueSet": kinds },
            },
            "hover": { "contentFormat": formats },
            "publishDiagnostics": { "relatedInformation": true },
            "rename": { "prepareSupport": true },
            "signatureHelp": { "signatureInformation": {
                "documentationFormat": formats,
                "parameterInformation": { "labelOffsetSupport": true },
                "noActiveParameterSupport": true,
            } },
        });
        Self::capable_of(json!({ "textDocument": document }))
    }

    pub fn capable_of(capabilities: Value) -> Self {
        let mut client = Self::uninitialized();
        let mut reply = client.request("initialize", json!({ "capabilities": capabilities })).unwrap();
        client.offer = reply["capabilities"].take();
        client
    }

    pub fn with(name: &str, text: &str) -> Self {
        let mut client = Self::new();
        client.open(name, text);
        client
    }

    /// A name with a scheme is a URI already.
    pub fn uri(&self, name: &str) -> String {
        let path = self.folder.path().canonicalize().unwrap().join(name);
        if name.contains(':') { name.into() } else { Url::from_file_path(path).unwrap().into() }
    }

    pub fn save(&mut self, name: &str, text: &str) {
        let path = self.folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
        self.texts.insert(self.uri(name), text.into());
    }

    pub fn open(&mut self, name: &str, marked: &str) {
        let (uri, text) = (self.uri(name), marked.replace('‸', ""));
        if let Some(offset) = marked.find('‸') {
            self.cursor = json!({ "textDocument": { "uri": uri }, "position": position(&text, offset) });
        }
        let language = if name.contains("effect") { "peffect" } else { "ppart" };
        let item = json!({ "uri": uri, "languageId": language, "version": 1, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": item }));
        self.texts.insert(uri, text);
    }

    pub fn change(&self, name: &str, change: Value) {
        let document = json!({ "uri": self.uri(name), "version": 2 });
        self.notify(
            "textDocument/didChange",
            json!({ "textDocument": document, "contentChanges": [change] }),
        );
    }

    pub fn close(&self, name: &str) {
        self.notify("textDocument/didClose", json!({ "textDocument": { "uri": self.uri(name) } }));
    }

    pub fn notify(&self, method: &str, params: Value) {
        self.connection.sender.send(Notification::new(method.into(), params).into()).unwrap();
    }

    pub fn receive(&self) -> Message {
        self.connection.receiver.recv_timeout(PATIENCE).unwrap()
    }

    pub fn request(&self, method: &str, params: Value) -> Result<Value, ResponseError> {
        self.connection.sender.send(Request::new(1.into(), method.into(), params).into()).unwrap();
        loop {
            if let Message::Response(response) = self.receive() {
                return response.response_result;
            }
        }
    }

    /// Makes a request at the cursor, with some more params.
    pub fn ask(&self, method: &str, mut params: Value) -> Result<Value, ResponseError> {
        let here = json!({ "start": self.cursor["position"], "end": self.cursor["position"] });
        let fields = params.as_object_mut().unwrap();
        fields.extend(self.cursor.as_object().unwrap().clone());
        fields.entry("range").or_insert(here);
        self.request(&format!("textDocument/{method}"), params)
    }

    /// Waits until a file's diagnostics have just these codes.
    pub fn expect(&self, name: &str, codes: &[&str]) -> Value {
        loop {
            let Message::Notification(Notification { params, .. }) = self.receive() else { continue };
            let found =
                params["diagnostics"].as_array().unwrap().iter().map(|found| found["code"].as_str().unwrap());
            // If the wait fails, this shows what came instead.
            eprintln!("{params}");
            if params["uri"] == self.uri(name) && found.eq(codes.iter().copied()) {
                return params["diagnostics"].clone();
            }
        }
    }

    /// A file's text after some edits.
    pub fn edited(&self, name: &str, edits: &Value) -> String {
        let old = &self.texts[&self.uri(name)];
        edits.as_array().unwrap().iter().rfold(old.clone(), |mut text, edit| {
            let [start, end] = ["start", "end"].map(|end| offset(old, &edit["range"][end]));
            text.replace_range(start..end, edit["newText"].as_str().unwrap());
            text
        })
    }

    pub fn after(&self, name: &str, workspace_edit: &Value) -> String {
        self.edited(name, &workspace_edit["changes"][self.uri(name)])
    }

    /// A file's text with a range in `«»`.
    pub fn marked(&self, name: &str, range: &Value) -> String {
        let at =
            |end: &str, mark| json!({ "range": { "start": range[end], "end": range[end] }, "newText": mark });
        self.edited(name, &json!([at("start", "«"), at("end", "»")]))
    }

    pub fn hang_up(self) -> Ending {
        drop(self.connection);
        self.server.join().unwrap()
    }
}
