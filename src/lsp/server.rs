//! The protocol's life cycle, and which method does what.

use std::io;
use std::ops::ControlFlow;
use std::panic::{self, AssertUnwindSafe};
use std::time::Duration;

use lsp_server::{ErrorCode, Message, Notification, Request, Response, ResponseError};
use lsp_types::MessageType;
use lsp_types::notification::{self, Notification as _};
use lsp_types::request::{self, Request as _};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::edits::{APPLY_COMMAND, DocumentEdit};
use super::params::CommandParams;
use super::session::Session;
use super::{actions, capabilities, hover, payload, transport};
use crate::engine::EngineOptions;

type Outcome<T = Value> = Result<T, ResponseError>;

/// No input is known to cause a panic, so the tests have a method that does.
#[cfg(test)]
const PANIC_METHOD: &str = "$/panic";

pub(super) enum Server {
    Starting(Box<EngineOptions>),
    Running(Box<Session>),
    ShutDown,
}

impl Server {
    pub(super) fn new(options: EngineOptions) -> Self {
        Self::Starting(Box::new(options))
    }

    pub(super) fn is_shut_down(&self) -> bool {
        matches!(self, Self::ShutDown)
    }

    /// How long to wait for a message before calling [`Server::on_idle`].
    pub(super) fn idle_timeout(&self) -> Duration {
        match self {
            Self::Running(session) => session.idle_timeout(),
            _ => Duration::MAX,
        }
    }

    pub(super) fn on_idle(&mut self) -> io::Result<()> {
        let Self::Running(session) = self else {
            return Ok(());
        };
        log_failure("linting", catch_panic(|| session.lint_next().map_err(internal_error)))
    }

    /// Breaks when the editor says `exit`.
    pub(super) fn receive(&mut self, payload: &[u8]) -> io::Result<ControlFlow<()>> {
        match payload::parse(payload) {
            Ok(Message::Notification(Notification { method, params })) => {
                if method == notification::Exit::METHOD {
                    return Ok(ControlFlow::Break(()));
                }
                log_failure(&format!("`{method}`"), self.on_notification(&method, params))?;
            }
            Ok(Message::Request(Request { id, method, params })) => {
                let response_result = self.on_request(&method, params);
                transport::send(Response { id, response_result })?;
            }
            Ok(Message::Response(_)) => {}
            Err(error) if error.is_data() => {
                transport::refuse(ErrorCode::InvalidRequest, "not a JSON-RPC message")?;
            }
            Err(error) => transport::refuse(ErrorCode::ParseError, &error.to_string())?,
        }
        Ok(ControlFlow::Continue(()))
    }

    fn on_request(&mut self, method: &str, params: Value) -> Outcome {
        catch_panic(|| match (&mut *self, method) {
            (Self::Starting(options), request::Initialize::METHOD) => {
                if !params.is_object() {
                    return Err(malformed_params());
                }
                let session = Session::new(*options.clone(), &params)
                    .map_err(|error| failure(ErrorCode::RequestFailed, error.to_string()))?;
                let offer = capabilities::offer(&session.client);
                *self = Self::Running(Box::new(session));
                success(offer)
            }
            (Self::Starting(_), _) => {
                Err(failure(ErrorCode::ServerNotInitialized, "send `initialize` first"))
            }
            (Self::ShutDown, _) | (_, request::Initialize::METHOD) => {
                Err(failure(ErrorCode::InvalidRequest, format!("it is too late for `{method}`")))
            }
            (Self::Running(session), _) => {
                // An answer must be about the text that the editor has now.
                session.lint_all_due().map_err(internal_error)?;
                if method == request::Shutdown::METHOD {
                    *self = Self::ShutDown;
                    return success(());
                }
                answer(session, method, params)
            }
        })
    }

    fn on_notification(&mut self, method: &str, params: Value) -> Outcome<()> {
        let Self::Running(session) = self else {
            return Ok(());
        };
        catch_panic(|| {
            match method {
                notification::Initialized::METHOD if session.client.watches_files => {
                    capabilities::watch_files().map_err(internal_error)?;
                }
                notification::DidOpenTextDocument::METHOD => session.open(parse(params)?),
                notification::DidChangeTextDocument::METHOD => session.change(parse(params)?),
                notification::DidSaveTextDocument::METHOD => session.save(&parse(params)?),
                notification::DidCloseTextDocument::METHOD => session.close(&parse(params)?),
                notification::DidChangeWatchedFiles::METHOD => {
                    session.change_watched_files(&parse(params)?);
                }
                #[cfg(test)]
                PANIC_METHOD => panic!("{params}"),
                _ => {}
            }
            Ok(())
        })
    }
}

fn answer(session: &mut Session, method: &str, params: Value) -> Outcome {
    match method {
        request::CodeActionRequest::METHOD => {
            let actions = actions::offer(session, &parse(params)?);
            Ok(actions.iter().map(|action| action.to_json(&session.client)).collect())
        }
        request::ExecuteCommand::METHOD => apply_edit(session, parse(params)?),
        request::HoverRequest::METHOD => success(hover::explain(session, &parse(params)?)),
        #[cfg(test)]
        PANIC_METHOD => panic!("{params}"),
        _ => Err(failure(ErrorCode::MethodNotFound, format!("rlint does not serve `{method}`"))),
    }
}

fn apply_edit(session: &Session, params: CommandParams<[DocumentEdit; 1]>) -> Outcome {
    let CommandParams { command, arguments: [edit] } = params;
    if command != APPLY_COMMAND {
        return Err(failure(ErrorCode::InvalidParams, format!("rlint has no command `{command}`")));
    }
    if session.document(&edit.uri).is_none_or(|document| document.version != edit.version) {
        return Err(failure(ErrorCode::ContentModified, "the text has changed since the offer"));
    }
    let params = json!({"edit": edit.to_workspace_edit(&session.client)});
    transport::request(request::ApplyWorkspaceEdit::METHOD, params).map_err(internal_error)?;
    success(())
}

/// The session stays sound, since each lint starts afresh from the buffers and the disk. The error
/// leaves out the panic's message, which may quote a buffer.
fn catch_panic<T>(work: impl FnOnce() -> Outcome<T>) -> Outcome<T> {
    panic::catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|_| Err(internal_error("rlint panicked, which is a bug; please report it")))
}

/// Tells the editor of a failure that has no response to go in.
fn log_failure(subject: &str, outcome: Outcome<()>) -> io::Result<()> {
    outcome.or_else(|ResponseError { message, .. }| {
        transport::log(MessageType::ERROR, format!("{subject}: {message}"))
    })
}

/// The error leaves out serde's reason, which may quote a buffer and its secrets.
fn parse<T: DeserializeOwned>(params: Value) -> Outcome<T> {
    serde_json::from_value(params).map_err(|_| malformed_params())
}

fn success(result: impl Serialize) -> Outcome {
    serde_json::to_value(result).map_err(internal_error)
}

fn malformed_params() -> ResponseError {
    failure(ErrorCode::InvalidParams, "the parameters are malformed")
}

fn internal_error(cause: impl Into<Box<dyn std::error::Error>>) -> ResponseError {
    failure(ErrorCode::InternalError, cause.into().to_string())
}

fn failure(code: ErrorCode, message: impl Into<String>) -> ResponseError {
    ResponseError { code: code as i32, message: message.into(), data: None }
}

#[test]
fn a_panic_is_an_error_for_its_message_alone() {
    let mut server = Server::new(EngineOptions::default());
    server.on_request("initialize", json!({})).unwrap();
    let of_request = server.on_request(PANIC_METHOD, json!("hunter2")).unwrap_err();
    let of_notification = server.on_notification(PANIC_METHOD, json!("hunter2")).unwrap_err();
    for ResponseError { code, message, .. } in [of_request, of_notification] {
        assert_eq!(code, ErrorCode::InternalError as i32);
        assert!(message.contains("panicked") && !message.contains("hunter2"), "{message}");
    }
    server.on_request("shutdown", Value::Null).unwrap();
    assert!(server.is_shut_down());
}
