//! What a plugin prints. It goes to rlint's log, and never to the report's stream.

use std::io::{self, BufRead, BufReader, Read};
use std::sync::mpsc::{self, Receiver};
use std::thread;

const MAX_LINE_BYTES: u64 = 4096;
const QUOTED_BYTES: usize = 200;

/// The first line, which is empty if there is none.
pub(super) fn first_line(
    name: &str,
    stream: impl Read + Send + 'static,
) -> io::Result<Receiver<String>> {
    let (name, (sender, first)) = (name.to_owned(), mpsc::channel());
    thread::Builder::new().spawn(move || {
        let mut lines = lines(stream);
        _ = sender.send(lines.next().unwrap_or_default());
        lines.for_each(|line| log(&name, line.as_bytes()));
    })?;
    Ok(first)
}

/// The line that best says why the plugin ended, once the stream is closed.
pub(super) fn last_words(
    name: &str,
    stream: impl Read + Send + 'static,
) -> io::Result<Receiver<String>> {
    let (name, (sender, last)) = (name.to_owned(), mpsc::channel());
    thread::Builder::new().spawn(move || {
        // Go prints the cause of a crash before its stack traces.
        let is_crash = |line: &str| line.starts_with("panic:") || line.starts_with("fatal error:");
        let mut kept = String::new();
        for line in lines(stream).filter(|line| !line.trim().is_empty()) {
            log(&name, line.as_bytes());
            if !is_crash(&kept) {
                kept = line;
            }
        }
        _ = sender.send(shortened(&kept).to_owned());
    })?;
    Ok(last)
}

fn lines(stream: impl Read) -> impl Iterator<Item = String> {
    let mut stream = BufReader::new(stream);
    std::iter::from_fn(move || {
        let mut line = Vec::new();
        let length = stream.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line).ok()?;
        (length > 0).then(|| String::from_utf8_lossy(&line).into_owned())
    })
}

pub(super) fn log(name: &str, printed: &[u8]) {
    tracing::debug!("plugin {name:?} printed {:?}", String::from_utf8_lossy(printed).trim_end());
}

pub(super) fn shortened(line: &str) -> &str {
    line[..line.floor_char_boundary(QUOTED_BYTES)].trim()
}
