//! Runs a connection from `initialize` to `exit`, and passes each message to its handler.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    time::Duration,
};

use gen_lsp_types::{self as lsp, LspNotificationMethod, LspRequestMethod, Notification as _};
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, from_value, json};

use crate::{
    Answer, Refusal, actions,
    capabilities::{ActionForm, Capabilities},
    diagnostics::Schedule,
    requests,
    session::Session,
};

/// Files are checked once no message has come for this long, so a burst of changes costs one check.
const CHECK_DELAY: Duration = Duration::from_millis(30);

/// How a client left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// After `shutdown`.
    Orderly,
    /// Without it.
    Abrupt,
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Starting,
    Running,
    ShutDown,
}

struct Server {
    connection: Connection,
    phase: Phase,
    /// How many requests the server has made of the client.
    requests_sent: i32,
    session: Session,
    schedule: Schedule,
}

type Reply = Result<Value, (ErrorCode, String)>;

/// Whether it is the last message that a client sends.
pub(crate) fn is_exit(message: &Message) -> bool {
    matches!(message, Message::Notification(Notification { method, .. }) if method == lsp::ExitNotification::METHOD.as_str())
}

/// Serves one client until it sends `exit` or hangs up.
pub fn serve(connection: Connection) -> Ending {
    let mut server = Server {
        connection,
        phase: Phase::Starting,
        requests_sent: 0,
        session: Session::new(Capabilities::default()),
        schedule: Schedule::default(),
    };
    while let Some(message) = server.next_message().filter(|message| !is_exit(message)) {
        match message {
            Message::Request(request) => server.answer(request),
            // A notification has no reply, so a malformed one can only be passed over.
            Message::Notification(notification) if server.phase == Phase::Running => {
                _ = server.handle_notification(notification)
            }
            Message::Notification(_) | Message::Response(_) => {}
        }
    }
    if server.phase == Phase::ShutDown { Ending::Orderly } else { Ending::Abrupt }
}

impl Server {
    /// Waits for a message, and meanwhile checks the stale documents one at a time.
    fn next_message(&mut self) -> Option<Message> {
        let mut timeout = CHECK_DELAY;
        while self.phase == Phase::Running && self.schedule.has_work() {
            match self.connection.receiver.recv_timeout(timeout) {
                Err(error) if error.is_timeout() => timeout = Duration::ZERO,
                outcome => return outcome.ok(),
            }
            if let Some(found) = catch_panic(|| self.schedule.check_next(&self.session)).flatten() {
                self.publish(found);
            }
        }
        self.connection.receiver.recv().ok()
    }

    fn send(&self, message: impl Into<Message>) {
        // If the client has gone, the next read says so.
        _ = self.connection.sender.send(message.into());
    }

    /// The reply is not waited for, since nothing depends on it.
    fn request(&mut self, method: LspRequestMethod, params: Value) {
        self.send(Request::new(self.requests_sent.into(), method.into(), params));
        self.requests_sent += 1;
    }

    fn publish(&self, params: lsp::PublishDiagnosticsParams) {
        self.send(Notification::new(lsp::PublishDiagnosticsNotification::METHOD.into(), params));
    }

    fn answer(&mut self, Request { id, method, params }: Request) {
        let reply = catch_panic(|| self.reply(&method, params))
            .unwrap_or_else(|| Err((ErrorCode::InternalError, format!("`{method}` met a bug in ppartc"))));
        self.send(match reply {
            Ok(result) => Response::new_ok(id, result),
            Err((code, message)) => Response::new_err(id, code as i32, message),
        });
    }

    fn reply(&mut self, method: &str, params: Value) -> Reply {
        use LspRequestMethod as Method;
        match (self.phase, Method::from(method)) {
            (Phase::Starting, Method::Initialize) => Ok(self.initialize(&params)),
            (Phase::Starting, _) => Err((ErrorCode::ServerNotInitialized, "send `initialize` first".into())),
            (Phase::ShutDown, _) => Err((ErrorCode::InvalidRequest, "the server has shut down".into())),
            (_, Method::Initialize) => {
                Err((ErrorCode::InvalidRequest, "the server is running already".into()))
            }
            (_, Method::Shutdown) => {
                self.phase = Phase::ShutDown;
                Ok(Value::Null)
            }
            (_, Method::TextDocumentCodeAction) => self.call(params, actions::offer),
            (_, Method::TextDocumentColorPresentation) => self.call(params, requests::color_presentations),
            (_, Method::TextDocumentCompletion) => self.call(params, requests::completion),
            (_, Method::TextDocumentDefinition) => self.call(params, requests::definition),
            (_, Method::TextDocumentDocumentColor) => self.call(params, requests::colors),
            (_, Method::TextDocumentFormatting) => self.call(params, requests::formatting),
            (_, Method::TextDocumentHover) => self.call(params, requests::hover),
            (_, Method::TextDocumentPrepareRename) => self.call(params, requests::prepare_rename),
            (_, Method::TextDocumentRename) => self.call(params, requests::rename),
            (_, Method::TextDocumentSignatureHelp) => self.call(params, requests::signature_help),
            (_, Method::WorkspaceExecuteCommand)
                if self.session.client().action_form == ActionForm::Command =>
            {
                self.execute(params)
            }
            _ => Err((ErrorCode::MethodNotFound, format!("`{method}` is not supported"))),
        }
    }

    fn call<P: DeserializeOwned, R: Serialize>(
        &self,
        params: Value,
        handler: fn(&Session, P) -> Answer<R>,
    ) -> Reply {
        let params = from_value(params).map_err(|error| (ErrorCode::InvalidParams, error.to_string()))?;
        match handler(&self.session, params) {
            Ok(result) => Ok(json!(result)),
            Err(Refusal(reason)) => Err((ErrorCode::RequestFailed, reason)),
        }
    }

    fn execute(&mut self, mut params: Value) -> Reply {
        if params["command"] != actions::COMMAND {
            return Err((ErrorCode::InvalidParams, format!("the only command is `{}`", actions::COMMAND)));
        }
        let edit = self.call(params["arguments"].take(), actions::edit_of_command)?;
        self.request(LspRequestMethod::WorkspaceApplyEdit, json!({ "edit": edit }));
        Ok(Value::Null)
    }

    fn initialize(&mut self, params: &Value) -> Value {
        self.session = Session::new(Capabilities::read(&params["capabilities"]));
        self.phase = Phase::Running;
        json!({
            "serverInfo": { "name": "ppartc", "version": env!("CARGO_PKG_VERSION") },
            "capabilities": self.session.client().offer(),
        })
    }

    fn handle_notification(
        &mut self,
        Notification { method, params }: Notification,
    ) -> serde_json::Result<()> {
        use LspNotificationMethod as Method;
        match Method::from(method.as_str()) {
            Method::Initialized if self.session.client().can_watch_files => self.watch_files(),
            Method::TextDocumentDidOpen => {
                let params: lsp::DidOpenTextDocumentParams = from_value(params)?;
                self.schedule.changed(&self.session.open(params.text_document));
            }
            Method::TextDocumentDidChange => {
                self.session.change(from_value(params)?).inspect(|document| self.schedule.changed(document));
            }
            Method::TextDocumentDidClose => {
                let lsp::DidCloseTextDocumentParams { text_document: lsp::TextDocumentIdentifier { uri } } =
                    from_value(params)?;
                self.session
                    .close(&uri)
                    .inspect(|document| self.schedule.closed(document, self.session.workspace()));
                self.publish(lsp::PublishDiagnosticsParams { uri, version: None, diagnostics: Vec::new() });
            }
            Method::TextDocumentDidSave | Method::WorkspaceDidChangeWatchedFiles => {
                self.session.workspace().documents().for_each(|document| self.schedule.changed(document));
            }
            _ => {}
        }
        Ok(())
    }

    /// Asks to be told of changes on disk, since a closed file can change the diagnostics of an open one.
    fn watch_files(&mut self) {
        let registration = json!({
            "id": "files",
            "method": lsp::DidChangeWatchedFilesNotification::METHOD.as_str(),
            "registerOptions": { "watchers": [{ "globPattern": "**/*.{ppart,peffect,scn,png,jpg,jpeg}" }] },
        });
        self.request(LspRequestMethod::ClientRegisterCapability, json!({ "registrations": [registration] }));
    }
}

/// Returns `None` after a panic, so that a bug met in one file does not stop the server. The panic is still logged.
fn catch_panic<T>(work: impl FnOnce() -> T) -> Option<T> {
    catch_unwind(AssertUnwindSafe(work)).ok()
}
