//! Frames on standard input and output.
//!
//! `lsp_server`'s own reader stops at the first bad payload, quotes it in the error, and allocates
//! whatever length a header claims.

use std::io::{self, BufRead, Read, Write};
use std::sync::atomic::{AtomicI32, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::{iter, thread};

use lsp_server::Message;
use lsp_types::notification::{LogMessage, Notification};
use lsp_types::{LogMessageParams, MessageType};
use serde::Serialize;
use serde_json::json;

const MAX_HEADER_BYTES: u64 = 1024;
/// Room for the largest file that rlint reads, with JSON's escapes.
const MAX_PAYLOAD_BYTES: usize = 2 * hcl::MAX_FILE_BYTES;
/// An editor that is this far ahead waits.
const MAX_WAITING: usize = 256;

/// The payloads on standard input. After an error, there is no telling where the next one starts.
pub(super) fn listen() -> io::Result<Receiver<io::Result<Vec<u8>>>> {
    let (sender, receiver) = mpsc::sync_channel(MAX_WAITING);
    thread::Builder::new().spawn(move || {
        let mut input = io::stdin().lock();
        iter::from_fn(|| read_frame(&mut input).transpose()).try_for_each(|it| sender.send(it))
    })?;
    Ok(receiver)
}

fn read_frame(input: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    let mut length = None;
    let mut headers = input.take(MAX_HEADER_BYTES);
    for line in headers.by_ref().lines() {
        match line?.split_once(':') {
            Some((name, value)) if name.eq_ignore_ascii_case("Content-Length") => {
                length = value.trim().parse::<usize>().ok();
            }
            Some(_) => {}
            None => break,
        }
    }
    match length {
        None if headers.limit() == MAX_HEADER_BYTES => Ok(None),
        None => Err(io::Error::other("a message has no valid Content-Length")),
        Some(length) if length > MAX_PAYLOAD_BYTES => Err(io::Error::other(format!(
            "a message is over the limit of {} MiB",
            MAX_PAYLOAD_BYTES >> 20
        ))),
        Some(length) => {
            let mut payload = vec![0; length];
            input.read_exact(&mut payload)?;
            Ok(Some(payload))
        }
    }
}

pub(super) fn send(message: impl Into<Message>) -> io::Result<()> {
    message.into().write(&mut io::stdout().lock())
}

pub(super) fn notify(method: &str, params: impl Serialize) -> io::Result<()> {
    send(lsp_server::Notification::new(method.into(), params))
}

/// The server needs nothing from the editor's response.
pub(super) fn request(method: &str, params: impl Serialize) -> io::Result<()> {
    static NEXT_ID: AtomicI32 = AtomicI32::new(0);
    let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
    send(lsp_server::Request::new(id.into(), method.into(), params))
}

pub(super) fn log(typ: MessageType, message: String) -> io::Result<()> {
    notify(LogMessage::METHOD, LogMessageParams { typ, message })
}

/// Answers a payload that has no readable id, which [`Message`] cannot express.
pub(super) fn refuse(code: lsp_server::ErrorCode, message: &str) -> io::Result<()> {
    let error = json!({"code": code as i32, "message": message});
    let payload = json!({"jsonrpc": "2.0", "id": null, "error": error}).to_string();
    let mut out = io::stdout().lock();
    write!(out, "Content-Length: {}\r\n\r\n{payload}", payload.len())?;
    out.flush()
}
