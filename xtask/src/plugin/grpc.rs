//! Unary gRPC calls to a local plugin, over HTTP/2 without TLS.
//!
//! The answers' headers are never decoded: a call that fails is one that has no message.

use std::io::{self, BufReader, Read, Write};

const DATA: u8 = 0;
const HEADERS: u8 = 1;
const RESET: u8 = 3;
const SETTINGS: u8 = 4;
const PING: u8 = 6;
const WINDOW_UPDATE: u8 = 8;
const END_STREAM: u8 = 1;
const ACK: u8 = 1;
const END_HEADERS: u8 = 4;
const WINDOW_SETTING: [u8; 2] = [0, 4];

const FIRST_WINDOW: usize = 65_535;
const OWN_WINDOW: u32 = 1 << 30;
const LARGEST_FRAME: usize = 16_384;

pub(crate) trait Socket: Read + Write {}
impl<T: Read + Write> Socket for T {}

pub(crate) struct Connection {
    socket: BufReader<Box<dyn Socket>>,
    unsent: Vec<u8>,
    /// The stream that was opened last.
    stream: u32,
    /// How much may be sent on the connection, and on that stream.
    windows: [usize; 2],
    /// What a new stream starts with. A gRPC server only ever raises it.
    stream_window: usize,
    /// The streams of the current calls, with what they have received.
    answers: Vec<(u32, Vec<u8>)>,
    open: Vec<u32>,
    /// Bytes of data since the connection's window was last widened.
    received: usize,
}

impl Connection {
    pub(crate) fn new(socket: Box<dyn Socket>) -> Self {
        let mut connection = Self {
            socket: BufReader::with_capacity(1 << 16, socket),
            unsent: b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n".to_vec(),
            stream: 1,
            windows: [FIRST_WINDOW; 2],
            stream_window: FIRST_WINDOW,
            answers: Vec::new(),
            open: Vec::new(),
            received: 0,
        };
        connection.frame(
            SETTINGS,
            0,
            0,
            &[&WINDOW_SETTING[..], &OWN_WINDOW.to_be_bytes()].concat(),
        );
        connection.frame(WINDOW_UPDATE, 0, 0, &OWN_WINDOW.to_be_bytes());
        connection
    }

    /// Starts a call that streams, and drops all that it sends.
    pub(crate) fn drain(&mut self, path: &str) -> io::Result<()> {
        self.send(&headers(path), &[])?;
        self.answers.clear();
        self.open.clear();
        Ok(())
    }

    /// Makes a few calls at once.
    pub(crate) fn call(
        &mut self,
        path: &str,
        requests: &[Vec<u8>],
    ) -> io::Result<Vec<Option<Vec<u8>>>> {
        let headers = headers(path);
        for request in requests {
            self.send(&headers, request)?;
        }
        while !self.open.is_empty() {
            self.receive()?;
        }
        if self.received > FIRST_WINDOW {
            let received = std::mem::take(&mut self.received);
            self.frame(WINDOW_UPDATE, 0, 0, &length_of(received));
        }
        Ok(self.answers.drain(..).map(|(_, bytes)| bytes.get(5..).map(Vec::from)).collect())
    }

    fn send(&mut self, headers: &[u8], request: &[u8]) -> io::Result<()> {
        self.stream += 2;
        self.windows[1] = self.stream_window;
        self.answers.push((self.stream, Vec::new()));
        self.open.push(self.stream);
        self.frame(HEADERS, END_HEADERS, self.stream, headers);
        let message = [&[0][..], &length_of(request.len()), request].concat();
        let mut rest = &message[..];
        while !rest.is_empty() && self.open.contains(&self.stream) {
            let room = rest.len().min(LARGEST_FRAME).min(self.windows[0]).min(self.windows[1]);
            if room == 0 {
                self.receive()?;
                continue;
            }
            let flags = if room == rest.len() { END_STREAM } else { 0 };
            self.frame(DATA, flags, self.stream, &rest[..room]);
            self.windows = self.windows.map(|window| window - room);
            rest = &rest[room..];
        }
        Ok(())
    }

    fn frame(&mut self, kind: u8, flags: u8, stream: u32, payload: &[u8]) {
        let length = length_of(payload.len());
        for part in [&length[1..], &[kind, flags], &stream.to_be_bytes(), payload] {
            self.unsent.extend_from_slice(part);
        }
    }

    /// Sends what is waiting, and handles one frame.
    fn receive(&mut self) -> io::Result<()> {
        self.socket.get_mut().write_all(&std::mem::take(&mut self.unsent))?;
        let mut head = [0; 9];
        self.socket.read_exact(&mut head)?;
        let (kind, flags, stream) = (head[3], head[4], integer(&head[5..]));
        let mut payload = vec![0; integer(&head[..3]) as usize];
        self.socket.read_exact(&mut payload)?;
        self.received += if kind == DATA { payload.len() } else { 0 };
        match kind {
            SETTINGS if flags & ACK == 0 => {
                for size in payload.chunks(6).filter_map(|it| it.strip_prefix(&WINDOW_SETTING)) {
                    let growth = (integer(size) as usize).saturating_sub(self.stream_window);
                    self.stream_window += growth;
                    self.windows[1] += growth;
                }
                self.frame(SETTINGS, ACK, 0, &[]);
            }
            PING if flags & ACK == 0 => self.frame(PING, ACK, 0, &payload),
            WINDOW_UPDATE if stream == 0 || stream == self.stream => {
                self.windows[usize::from(stream != 0)] += integer(&payload) as usize;
            }
            DATA if let Some(answer) = self.answers.iter_mut().find(|it| it.0 == stream) => {
                answer.1.append(&mut payload);
            }
            _ => {}
        }
        if kind == RESET || (matches!(kind, DATA | HEADERS) && flags & END_STREAM != 0) {
            self.open.retain(|&it| it != stream);
        }
        Ok(())
    }
}

/// In HPACK's plainest form.
fn headers(path: &str) -> Vec<u8> {
    let mut headers = Vec::new();
    for (name, value) in [
        (":method", "POST"),
        (":scheme", "http"),
        (":path", path),
        (":authority", "localhost"),
        ("content-type", "application/grpc"),
        ("te", "trailers"),
    ] {
        headers.push(0);
        for text in [name, value] {
            headers.push(text.len().to_le_bytes()[0]);
            headers.extend_from_slice(text.as_bytes());
        }
    }
    headers
}

fn length_of(length: usize) -> [u8; 4] {
    u32::try_from(length).expect("no message has 4 GB").to_be_bytes()
}

fn integer(bytes: &[u8]) -> u32 {
    bytes.iter().fold(0, |value, &byte| value << 8 | u32::from(byte))
}
