//! The protocol's life cycle, and which method does what.

use std::io;
use std::ops::ControlFlow;
use std::time::Duration;

use lsp_server::{ErrorCode, Message, Notification, Request, Response, ResponseError};
use lsp_types::notification::{self as told, Notification as _};
use lsp_types::request::{self as asked, Request as _};
use lsp_types::{InitializeParams, MessageType};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::session::Session;
use super::{actions, capabilities, hover, transport};
use crate::engine::Options;

type Answer = Result<Value, ResponseError>;

pub enum Server {
    Starting(Box<Options>),
    Running(Box<Session>),
    ShutDown,
}

impl Server {
    pub fn new(options: Options) -> Self {
        Self::Starting(Box::new(options))
    }

    pub fn is_shut_down(&self) -> bool {
        matches!(self, Self::ShutDown)
    }

    /// How long to wait for a message before calling [`Server::work`].
    pub fn patience(&self) -> Duration {
        match self {
            Self::Running(session) => session.patience(),
            _ => Duration::MAX,
        }
    }

    pub fn work(&mut self) -> io::Result<()> {
        match self {
            Self::Running(session) => session.work(),
            _ => Ok(()),
        }
    }

    /// Breaks when the editor says `exit`.
    pub fn receive(&mut self, payload: &[u8]) -> io::Result<ControlFlow<()>> {
        match serde_json::from_slice(payload) {
            Ok(Message::Notification(it)) if it.method == told::Exit::METHOD => {
                return Ok(ControlFlow::Break(()));
            }
            Ok(Message::Notification(notification)) => self.heed(notification)?,
            Ok(Message::Request(request)) => self.respond(request)?,
            Ok(Message::Response(_)) => {}
            Err(error) if error.is_data() => {
                transport::refuse(ErrorCode::InvalidRequest, "not a JSON-RPC message")?;
            }
            Err(error) => transport::refuse(ErrorCode::ParseError, &error.to_string())?,
        }
        Ok(ControlFlow::Continue(()))
    }

    fn respond(&mut self, Request { id, method, params }: Request) -> io::Result<()> {
        if let Self::Running(session) = self {
            // An answer must be about the text that the editor has now.
            session.catch_up()?;
        }
        let response_result = self.answer(&method, params);
        transport::send(Response { id, response_result })
    }

    fn answer(&mut self, method: &str, params: Value) -> Answer {
        match (&mut *self, method) {
            (Self::Starting(options), asked::Initialize::METHOD) => {
                let params: InitializeParams = parse(params)?;
                let session = Session::new(*options.clone(), &params)
                    .map_err(|error| failure(ErrorCode::RequestFailed, error))?;
                let offer = capabilities::offer(&session.client);
                *self = Self::Running(Box::new(session));
                success(offer)
            }
            (Self::Starting(_), _) => {
                Err(failure(ErrorCode::ServerNotInitialized, "send `initialize` first"))
            }
            (Self::ShutDown, _) | (_, asked::Initialize::METHOD) => {
                Err(failure(ErrorCode::InvalidRequest, format!("it is too late for `{method}`")))
            }
            (Self::Running(_), asked::Shutdown::METHOD) => {
                *self = Self::ShutDown;
                success(())
            }
            (Self::Running(session), asked::CodeActionRequest::METHOD) => {
                success(actions::offer(session, &parse(params)?))
            }
            (Self::Running(session), asked::HoverRequest::METHOD) => {
                success(hover::explain(session, &parse(params)?))
            }
            (Self::Running(_), _) => {
                Err(failure(ErrorCode::MethodNotFound, format!("rlint does not serve `{method}`")))
            }
        }
    }

    fn heed(&mut self, Notification { method, params }: Notification) -> io::Result<()> {
        let Self::Running(session) = self else {
            return Ok(());
        };
        let heeded = match &*method {
            told::Initialized::METHOD if session.client.watches_files => {
                return transport::send(capabilities::watch_request());
            }
            told::DidOpenTextDocument::METHOD => parse(params).map(|it| session.open(it)),
            told::DidChangeTextDocument::METHOD => parse(params).map(|it| session.change(it)),
            told::DidSaveTextDocument::METHOD => parse(params).map(|it| session.save(it)),
            told::DidCloseTextDocument::METHOD => parse(params).map(|it| session.close(it)),
            told::DidChangeWatchedFiles::METHOD => parse(params).map(|it| session.notice(it)),
            _ => Ok(()),
        };
        heeded.or_else(|ResponseError { message, .. }| {
            transport::log(MessageType::ERROR, format!("`{method}`: {message}"))
        })
    }
}

/// The error leaves out serde's reason, which may quote a buffer and its secrets.
fn parse<T: DeserializeOwned>(params: Value) -> Result<T, ResponseError> {
    serde_json::from_value(params)
        .map_err(|_| failure(ErrorCode::InvalidParams, "the parameters are malformed"))
}

fn success(result: impl Serialize) -> Answer {
    serde_json::to_value(result).map_err(|error| failure(ErrorCode::InternalError, error))
}

fn failure(code: ErrorCode, message: impl ToString) -> ResponseError {
    ResponseError { code: code as i32, message: message.to_string(), data: None }
}
