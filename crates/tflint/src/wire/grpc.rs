//! gRPC's framing and statuses on h2, for a peer on this machine.

use std::fmt;

use bytes::{Buf, BufMut, Bytes, BytesMut};
use h2::client::{ResponseFuture, SendRequest};
use h2::server::SendResponse;
use h2::{RecvStream, SendStream};
use http::{HeaderMap, HeaderValue, Request, Response};
use percent_encoding::{NON_ALPHANUMERIC, percent_decode, utf8_percent_encode};
use prost::Message;

use super::socket::{Address, Listener};

const CONTENT_TYPE: &str = "application/grpc";
/// A flag for compression, and the length.
const PREFIX_BYTES: usize = 5;
const MAX_MESSAGE_BYTES: usize = 1 << 30;
/// Wide enough that whole files pass without waiting.
const WINDOW_BYTES: u32 = 16 << 20;

pub type Result<T, E = Status> = std::result::Result<T, E>;

/// Why a call has no answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Status {
    Unimplemented,
    /// The peer says why it could not answer.
    Refused(String),
    Garbled(String),
    /// The connection broke.
    Lost(String),
}

impl Status {
    fn lost(cause: impl fmt::Display) -> Self {
        Self::Lost(cause.to_string())
    }

    fn read(headers: &HeaderMap) -> Option<Result<()>> {
        let message = headers.get("grpc-message").map_or(&[][..], HeaderValue::as_bytes);
        let message = percent_decode(message).decode_utf8_lossy().into_owned();
        Some(match headers.get("grpc-status")?.as_bytes() {
            b"0" => Ok(()),
            b"12" => Err(Self::Unimplemented),
            b"14" => Err(Self::Lost(message)),
            _ => Err(Self::Refused(message)),
        })
    }

    fn write(outcome: Result<()>) -> HeaderMap {
        let (code, message) = match outcome {
            Ok(()) => (0, String::new()),
            Err(Self::Garbled(message)) => (3, message),
            Err(Self::Refused(message)) => (9, message),
            Err(Self::Unimplemented) => (12, "rlint has no such method".into()),
            Err(Self::Lost(message)) => (14, message),
        };
        let mut headers = HeaderMap::new();
        headers.insert("grpc-status", code.into());
        if let Ok(message) = utf8_percent_encode(&message, NON_ALPHANUMERIC).to_string().parse() {
            headers.insert("grpc-message", message);
        }
        headers
    }
}

/// A message with its prefix, ready to be sent.
#[derive(Clone)]
pub struct Frame(Bytes);

impl Frame {
    pub fn of(message: &impl Message) -> Self {
        let length = message.encoded_len();
        let mut frame = Vec::with_capacity(PREFIX_BYTES + length);
        frame.put_u8(0);
        frame.put_u32(length as u32);
        message.encode(&mut frame).expect("a vector has room");
        Self(frame.into())
    }

    pub fn message(&self) -> Bytes {
        self.0.slice(PREFIX_BYTES..)
    }
}

pub fn decode<T: Message + Default>(message: Bytes) -> Result<T> {
    T::decode(message).map_err(|error| Status::Garbled(error.to_string()))
}

/// The messages that the peer sends in one call.
pub struct Messages {
    stream: RecvStream,
    unread: BytesMut,
}

impl Messages {
    fn new(stream: RecvStream) -> Self {
        Self { stream, unread: BytesMut::new() }
    }

    pub async fn receive(&mut self) -> Result<Option<Bytes>> {
        loop {
            if let Some(mut prefix) = self.unread.get(..PREFIX_BYTES) {
                let (is_compressed, length) = (prefix.get_u8() != 0, prefix.get_u32() as usize);
                if is_compressed || length > MAX_MESSAGE_BYTES {
                    return Err(Status::Garbled("a message is compressed or too large".into()));
                }
                if self.unread.len() >= PREFIX_BYTES + length {
                    self.unread.advance(PREFIX_BYTES);
                    return Ok(Some(self.unread.split_to(length).freeze()));
                }
            }
            let Some(data) = self.stream.data().await.transpose().map_err(Status::lost)? else {
                return Ok(None);
            };
            self.stream.flow_control().release_capacity(data.len()).map_err(Status::lost)?;
            self.unread.extend_from_slice(&data);
        }
    }
}

#[derive(Clone)]
pub struct Client(SendRequest<Bytes>);

/// The caller's side of a call. Dropping it cancels the call.
pub struct Outgoing {
    response: ResponseFuture,
    requests: SendStream<Bytes>,
}

impl Client {
    pub async fn connect(address: &Address) -> Result<Self> {
        let socket = address.connect().await.map_err(Status::lost)?;
        let mut builder = h2::client::Builder::new();
        builder.initial_window_size(WINDOW_BYTES).initial_connection_window_size(WINDOW_BYTES);
        let (client, connection) = builder.handshake(socket).await.map_err(Status::lost)?;
        tokio::spawn(connection);
        Ok(Self(client))
    }

    /// `method` is like `proto.RuleSet/Check`.
    pub async fn open(&self, method: &str) -> Result<Outgoing> {
        let request = Request::post(format!("http://localhost/{method}"))
            .header("content-type", CONTENT_TYPE)
            .header("te", "trailers")
            .body(())
            .map_err(Status::lost)?;
        let mut client = self.0.clone().ready().await.map_err(Status::lost)?;
        let (response, requests) = client.send_request(request, false).map_err(Status::lost)?;
        Ok(Outgoing { response, requests })
    }

    pub async fn call(&self, method: &str, request: Frame) -> Result<Bytes> {
        let mut answers = self.open(method).await?.finish(request).await?;
        let answer = answers.receive().await?;
        while answers.receive().await?.is_some() {}
        let trailers = answers.stream.trailers().await.map_err(Status::lost)?;
        let incomplete = || Status::Garbled(format!("its answer to {method} is incomplete"));
        trailers.as_ref().and_then(Status::read).ok_or_else(incomplete)??;
        answer.ok_or_else(incomplete)
    }
}

impl Outgoing {
    pub fn send(&mut self, request: Frame) -> Result<()> {
        self.requests.send_data(request.0, false).map_err(Status::lost)
    }

    /// Sends the last request, and waits for the answers to start.
    pub async fn finish(mut self, request: Frame) -> Result<Messages> {
        // A peer may refuse before it has read the request, and the response then says why.
        _ = self.requests.send_data(request.0, true);
        let response = self.response.await.map_err(Status::lost)?;
        Status::read(response.headers()).transpose()?;
        Ok(Messages::new(response.into_body()))
    }
}

/// The server's side of a call.
pub struct Incoming {
    /// Like `proto.Runner/GetFile`.
    pub method: String,
    pub requests: Messages,
    responder: SendResponse<Bytes>,
}

impl Incoming {
    /// It does not block, and works on any thread. A caller that is gone needs no answer.
    pub fn answer(mut self, answer: Result<Frame>) {
        let mut response = Response::new(());
        response.headers_mut().insert("content-type", HeaderValue::from_static(CONTENT_TYPE));
        if let Ok(mut stream) = self.responder.send_response(response, false) {
            let outcome = answer.map(|frame| _ = stream.send_data(frame.0, false));
            _ = stream.send_trailers(Status::write(outcome));
        }
    }
}

/// Runs `handle` as a task for each call on each connection.
pub async fn serve<Handled: Future<Output = ()> + Send + 'static>(
    listener: Listener,
    handle: impl Fn(Incoming) -> Handled + Clone + Send + 'static,
) {
    while let Ok(socket) = listener.accept().await {
        let handle = handle.clone();
        let mut builder = h2::server::Builder::new();
        builder.initial_window_size(WINDOW_BYTES).initial_connection_window_size(WINDOW_BYTES);
        let handshake = builder.handshake(socket);
        tokio::spawn(async move {
            let Ok(mut connection) = handshake.await else {
                return;
            };
            while let Some(Ok((request, responder))) = connection.accept().await {
                let method = request.uri().path().trim_start_matches('/').to_owned();
                let requests = Messages::new(request.into_body());
                tokio::spawn(handle(Incoming { method, requests, responder }));
            }
        });
    }
}
