//! The tests that a validator's messages suggest.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::sync::LazyLock;

use anyhow::Result;
use regex_syntax::escape;
use schema::validators::{Format, Pattern, Test};

use super::known::{self, Known, avoids, matches};
use super::{Trials, lists, mentions, numbers_in, paths, samples};
use crate::validators::literals::Literals;

/// Each round reads the messages that the values of the last one brought.
const MOST_ROUNDS: usize = 8;
const MOST_MESSAGES: usize = 30;
const LONGEST_LENGTH: u16 = 20_000;

static KNOWN: LazyLock<Vec<Known>> = LazyLock::new(known::formats);

thread_local! {
    /// Many validators are near the same patterns.
    static PATTERNS: RefCell<HashMap<String, (Pattern, Vec<String>)>> = RefCell::default();
}

pub(super) struct Guess {
    pub test: Test,
    /// For a pattern from the program, the part of a message that it was near.
    pub cue: Option<String>,
}

#[derive(Default)]
pub(super) struct Guesses {
    pub all: Vec<Guess>,
    /// The words of messages. One that is accepted may be an exception to the rest.
    pub words: BTreeSet<String>,
    pub lengths: BTreeSet<usize>,
    /// Whether the value is a resource ID, whose characters are free.
    pub is_path: bool,
    pub is_about_characters: bool,
    /// The messages and IDs that were read.
    read: BTreeSet<String>,
    /// The values whose messages were read.
    done: BTreeSet<String>,
    messages: usize,
}

impl Guesses {
    /// Reads the new messages, and tries the values that they suggest.
    pub(crate) fn explore(&mut self, trials: &mut Trials, literals: &Literals) -> Result<()> {
        for _ in 0..MOST_ROUNDS {
            let new = trials.said.iter().filter(|(value, _)| self.done.insert((*value).clone()));
            let said =
                new.flat_map(|(value, said)| said.iter().map(|it| (value.clone(), it.clone())));
            let mut said: Vec<_> = said.collect();
            if said.is_empty() {
                break;
            }
            said.sort_by_key(|(value, _)| !value.is_empty());
            for (value, message) in said {
                let ids = paths::suggested(&value, &message);
                self.is_path |= !ids.is_empty();
                trials.ask(ids.iter().cloned())?;
                for id in ids {
                    if trials.accepts(&id) && self.read.insert(id.clone()) {
                        self.add(paths::tests(&id, trials)?);
                    }
                }
                let message = without_echo(&message, &value);
                if self.messages < MOST_MESSAGES && self.read.insert(message.clone()) {
                    self.messages += 1;
                    self.read_message(&message, trials, literals)?;
                }
            }
        }
        Ok(())
    }

    fn add(&mut self, tests: impl IntoIterator<Item = Test>) {
        for test in tests {
            if !self.all.iter().any(|it| it.test == test) {
                self.all.push(Guess { test, cue: None });
            }
        }
    }

    fn read_message(
        &mut self,
        message: &str,
        trials: &mut Trials,
        literals: &Literals,
    ) -> Result<()> {
        if mentions(message, &["azure id"]) {
            self.add([matches(
                "(?i)(^|/)subscriptions/[^/]",
                "be an ID that starts with /subscriptions/",
            )]);
            return Ok(());
        }
        if mentions(
            message,
            &["segments didn't match", "the segment at", "id was missing", "id contained"],
        ) {
            return Ok(());
        }
        self.add(lists::tests(message, trials)?);
        if lists::bracketed(message).is_some() {
            return Ok(());
        }
        let mut values = Vec::new();
        for known in KNOWN.iter().filter(|it| mentions(message, it.words)) {
            self.add(known.tests.iter().cloned());
            values.extend(known.values.split('|').map(String::from));
        }
        let numbers =
            numbers_in(message).into_iter().filter_map(|it| it.to_string().parse::<u16>().ok());
        let numbers: Vec<_> = numbers.filter(|&it| it <= LONGEST_LENGTH).take(8).collect();
        if mentions(
            message,
            &[
                "length",
                "char",
                "long",
                "short",
                "exceed",
                "less than",
                "more than",
                "bytes",
                "letters",
                "between",
            ],
        ) {
            self.lengths.extend(numbers.iter().copied().map(usize::from));
        }
        if mentions(message, &["significant bits"])
            || (mentions(message, &["cidr"]) && mentions(message, &["between"]))
        {
            self.guess_prefix(trials)?;
        }
        self.is_about_characters |=
            mentions(message, &["letter", "alphanumeric", "alpha-numeric", "characters"]);
        values.extend(self.guess_ends(message));
        for source in shown_patterns(message) {
            let (pattern, samples) = compiled(&source);
            self.add(both_ways(pattern));
            values.extend(samples);
        }
        for (source, cue) in literals.patterns_near(message) {
            let (pattern, samples) = compiled(source);
            for test in both_ways(pattern) {
                if !self
                    .all
                    .iter()
                    .any(|it| it.test == test && it.cue.as_ref().is_none_or(|it| it == cue))
                {
                    self.all.push(Guess { test, cue: Some(cue.into()) });
                }
            }
            values.extend(samples);
        }
        // Later messages mostly repeat the values that were tried.
        if self.messages <= 4 {
            let words = lists::words(message);
            let is_plain = |word: &String| word.bytes().all(|it| it.is_ascii_lowercase());
            let offers_more = mentions(message, &[" or ", "either"]);
            let words = words.into_iter().filter(|it| offers_more || !is_plain(it));
            self.words.extend(words);
            values.extend(self.words.iter().cloned());
        }
        trials.ask(values).map(drop)
    }

    /// Tries every length of prefix that IPv4 has, and the usual ones of IPv6.
    fn guess_prefix(&mut self, trials: &mut Trials) -> Result<()> {
        let four = (0..=32).map(|it| (it, format!("{}.0.0.0/{it}", if it < 8 { 0 } else { 10 })));
        let six = (0..=128)
            .step_by(4)
            .map(|it| (it, format!("{}::/{it}", if it < 16 { "" } else { "2001" })));
        let (four, six): (Vec<(u8, _)>, Vec<_>) = (four.collect(), six.collect());
        trials.ask(four.iter().chain(&six).map(|it| it.1.clone()))?;
        let accepted = |blocks: Vec<(u8, String)>| {
            Vec::from_iter(blocks.into_iter().filter(|it| trials.accepts(&it.1)).map(|it| it.0))
        };
        let (four, six) = (accepted(four), accepted(six));
        if let (Some(&least), Some(&most), []) = (four.first(), four.last(), &six[..]) {
            self.add([Test::Format(Format::Prefix(least, most))]);
        }
        Ok(())
    }

    fn guess_ends(&mut self, message: &str) -> Vec<String> {
        let mut values = Vec::new();
        // A quotation that is a plain name is most likely the argument's own.
        let is_name = |part: &str| part.chars().all(|it| it.is_ascii_lowercase() || it == '_');
        for part in lists::quotations(message)
            .filter(|it| it.len() < 30 && !it.contains(' ') && !is_name(it))
        {
            if mentions(message, &["start", "begin", "prefix"]) {
                let (pattern, words) =
                    (format!("^{}", escape(part)), format!("start with `{part}`"));
                self.add([matches(&pattern, &words), avoids(&pattern, &format!("not {words}"))]);
                values.push(format!("{part}abcdef"));
            }
            if mentions(message, &["end with", "end in", "ends with", "suffix"]) {
                let (pattern, words) = (format!("{}$", escape(part)), format!("end with `{part}`"));
                self.add([matches(&pattern, &words), avoids(&pattern, &format!("not {words}"))]);
                values.push(format!("abcdef{part}"));
            }
        }
        values
    }
}

/// What is left of a repeated value would make each message look new.
fn without_echo(message: &str, value: &str) -> String {
    let mut message = message.trim_end();
    if let Some((before, _)) = message.rsplit_once(", got")
        && !message[before.len()..].contains('\n')
    {
        message = before;
    }
    let message = message.strip_suffix(value).unwrap_or(message);
    message.replace(&format!("{value:?}"), "\"\"").replace(&format!("({value})"), "()")
}

/// A pattern for a whole value says what is valid. One for a part may also say what is not.
fn both_ways(pattern: Pattern) -> Vec<Test> {
    let is_whole = pattern.source().starts_with('^') && pattern.source().ends_with('$');
    let mut tests = vec![Test::Matches(pattern.clone(), None), Test::Avoids(pattern, None)];
    tests.truncate(if is_whole { 1 } else { 2 });
    tests
}

fn compiled(source: &str) -> (Pattern, Vec<String>) {
    let compile = || (source.to_owned().into(), samples::of_pattern(source));
    PATTERNS.with_borrow_mut(|all| all.entry(source.into()).or_insert_with(compile).clone())
}

/// The patterns that a message shows, quoted as Go does or bare.
fn shown_patterns(message: &str) -> Vec<String> {
    let quoted = message.match_indices('"').filter_map(|(at, _)| {
        serde_json::Deserializer::from_str(&message[at..]).into_iter::<String>().next()?.ok()
    });
    let mut shown: Vec<_> = quoted
        .filter(|it| it.contains(['[', '^', '\\', '|']) && !it.starts_with([' ', ')']))
        .collect();
    if let (Some(start), Some(end)) = (message.find('^'), message.rfind('$')) {
        shown.extend(message.get(start..=end).map(String::from));
    }
    if let Some((_, rest)) = message.split_once("regular expression '") {
        shown.extend(rest.rsplit_once('\'').map(|(pattern, _)| pattern.into()));
    }
    shown
}
