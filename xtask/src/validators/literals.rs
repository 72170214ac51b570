//! The patterns that a provider's program uses next to each of its messages.
//!
//! Many validators describe their pattern in prose. The pattern itself is a string that the same
//! few lines of Go load, so it is near the message in the machine code. These are only guesses.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

/// A message is looked up by this many bytes.
const KEY: usize = 12;
/// Bytes of code on either side of a message.
const NEAR: usize = 1500;
const LONGEST: usize = 2000;
const PATTERNS_PER_USE: usize = 5;
/// A message that is used more often says nothing of its pattern.
const MOST_USES: usize = 60;

#[derive(Default)]
pub(crate) struct Literals {
    /// The longest fixed part of each message, with the places that load it.
    phrases: HashMap<[u8; KEY], HashMap<String, Vec<usize>>>,
    /// In the order of the places that load them.
    patterns: Vec<(usize, String)>,
}

impl Literals {
    /// Reads an x86-64 ELF file in which, as Go links it, code and constants keep their distance.
    pub(crate) fn of_program(path: &Path) -> Result<Self> {
        let program = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
        let mut literals = Self::default();
        let (mut at, end) = code_of(&program).unwrap_or_default();
        at += 32;
        while at + 32 < end {
            at += 1;
            // `lea REGISTER, [rip + DISTANCE]`
            if program[at] == 0x8d && program[at - 1] & 0xfb == 0x48 && program[at + 1] & 0xc7 == 5
            {
                loaded_strings(&program, at + 2).for_each(|text| literals.add(at, text));
            }
        }
        Ok(literals)
    }

    pub(super) fn add(&mut self, at: usize, text: &str) {
        let is_class = text.contains('[') && text.contains(']') && !text.contains(' ');
        if text.starts_with('^')
            || text.starts_with(r"\A")
            || text.ends_with('$')
            || (is_class && text.contains(['-', '^', '\\']))
        {
            self.patterns.push((at, text.into()));
        } else if text.contains(' ') {
            // Each part but the first starts with the letter of its formatting verb.
            let parts = text.split('%').enumerate();
            let parts = parts.filter_map(|(index, part)| part.get(usize::from(index > 0)..));
            if let Some(phrase) = parts.max_by_key(|part| part.len())
                && let Some(key) = phrase.as_bytes().first_chunk()
            {
                self.phrases.entry(*key).or_default().entry(phrase.into()).or_default().push(at);
            }
        }
    }

    /// Each pattern with the part of `message` that it is near.
    pub(crate) fn patterns_near(&self, message: &str) -> Vec<(&str, &str)> {
        let (bytes, mut found, mut done) = (message.as_bytes(), Vec::new(), 0);
        for (start, key) in bytes.windows(KEY).enumerate().take(600) {
            let phrases =
                key.first_chunk().and_then(|key| self.phrases.get(key)).into_iter().flatten();
            let phrases =
                phrases.filter(|(phrase, _)| bytes[start..].starts_with(phrase.as_bytes()));
            if let Some((phrase, uses)) = phrases.max_by_key(|(phrase, _)| phrase.len())
                && start + phrase.len() > done
            {
                done = start + phrase.len();
                if uses.len() <= MOST_USES {
                    found.extend(
                        uses.iter().flat_map(|&at| self.near(at)).map(|it| (it, &**phrase)),
                    );
                }
            }
        }
        found.sort_unstable();
        found.dedup();
        found
    }

    fn near(&self, at: usize) -> impl Iterator<Item = &str> {
        let first = self.patterns.partition_point(|it| it.0 + NEAR < at);
        let mut near: Vec<_> =
            self.patterns[first..].iter().take_while(|it| it.0 < at + NEAR).collect();
        near.sort_by_key(|it| it.0.abs_diff(at));
        near.into_iter().take(PATTERNS_PER_USE).map(|it| it.1.as_str())
    }
}

fn integer(program: &[u8], at: usize) -> Option<usize> {
    Some(u32::from_le_bytes(*program.get(at..)?.first_chunk()?) as usize)
}

/// The start and end of the executable segment.
fn code_of(program: &[u8]) -> Option<(usize, usize)> {
    let (table, count) = (integer(program.strip_prefix(b"\x7fELF")?, 28)?, *program.get(56)?);
    let mut headers = (0..usize::from(count)).map(|index| table + index * 56);
    let is_code =
        |&at: &usize| integer(program, at) == Some(1) && integer(program, at + 4) == Some(5);
    let header = headers.find(is_code)?;
    let start = integer(program, header + 8)?;
    Some((start, program.len().min(start + integer(program, header + 32)?)))
}

/// Go loads a string's address, whose distance is `at`, and its length just before or after that.
fn loaded_strings(program: &[u8], at: usize) -> impl Iterator<Item = &str> {
    let start = at + 4 + integer(program, at).unwrap_or(0);
    let mut lengths = [None, None];
    if matches!(program.get(start), Some(b' '..=b'~')) {
        // `mov qword [REGISTER + OFFSET], LENGTH`
        if [10, 11, 13, 14].iter().any(|back| program[at - back] == 0xc7) {
            lengths[0] = integer(program, at - 7);
        }
        // That, or `mov REGISTER, LENGTH`
        lengths[1] = (at + 4..at + 16).find_map(|next| match program[next..] {
            [0xb8..=0xbf, low, high, 0, 0, ..] | [0xc7, 0x44, 0x24, _, low, high, 0, 0, ..] => {
                Some(usize::from(u16::from_le_bytes([low, high])))
            }
            _ => None,
        });
    }
    let lengths = lengths.into_iter().flatten().filter(|&length| length <= LONGEST);
    lengths.filter_map(move |length| str::from_utf8(program.get(start..start + length)?).ok())
}
