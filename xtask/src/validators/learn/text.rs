//! Chooses the tests that a string must pass.

use std::cmp::Reverse;

use anyhow::Result;
use schema::validators::{Limit, Test};

use super::guesses::{Guess, Guesses};
use super::{Learned, Trials, known, lists, samples};
use crate::validators::literals::Literals;

const MOST_EXCEPTIONS: usize = 8;
const MOST_WITNESSES: usize = 20;

pub(super) fn learn(trials: &mut Trials, literals: &Literals) -> Result<Learned> {
    let mut guesses = Guesses::default();
    guesses.explore(trials, literals)?;
    if !trials.said.values().flatten().all(|it| lists::bracketed(it).is_some()) {
        trials.ask(known::VARIED.split('|').map(String::from))?;
        guesses.explore(trials, literals)?;
        if !guesses.is_path {
            trials.ask(seeds(trials).iter().take(1).flat_map(|it| samples::common_changes(it)))?;
            guesses.explore(trials, literals)?;
            guess_lengths(trials, &mut guesses)?;
            guess_characters(trials, &mut guesses)?;
            attack(trials, &guesses)?;
        }
    }
    guesses.all.push(Guess { test: Test::MinLength(1), cue: None });
    Ok(Choice::new(trials, &guesses).learned())
}

/// Accepted values of a handy length, each with other kinds of characters than the last.
fn seeds(trials: &Trials) -> Vec<String> {
    let mut accepted = trials.values(true);
    accepted.retain(|it| (1..300).contains(&it.len()) && it.is_ascii());
    accepted.sort_by_key(|it| (!it.starts_with("abcdefgh"), it.len() < 6));
    let (mut seeds, mut kinds) = (Vec::new(), Vec::new());
    for value in accepted {
        let signs: Vec<_> = ":/.{".chars().map(|it| value.contains(it)).collect();
        if !kinds.contains(&signs) {
            kinds.push(signs);
            seeds.push(value.to_owned());
        }
    }
    seeds
}

/// A length counts if a message names it, and the provider's answer changes there.
fn guess_lengths(trials: &mut Trials, guesses: &mut Guesses) -> Result<()> {
    let seeds = seeds(trials);
    for seed in seeds.iter().take(2) {
        let lengths = guesses.lengths.iter().flat_map(|&it| [it.saturating_sub(1), it, it + 1]);
        trials.ask(lengths.filter_map(|length| samples::stretched(seed, length)))?;
    }
    // The bound may be on one part of the value only.
    let longest = trials.values(true).last().copied().unwrap_or_default().to_owned();
    if !guesses.lengths.is_empty() {
        trials.ask([".", "/", "-", ":", ","].map(|it| format!("{longest}{it}abc")))?;
    }
    let mut lengths: Vec<_> = trials.values(true).iter().map(|it| it.chars().count()).collect();
    lengths.retain(|&it| it > 0);
    let changes = |inside: usize, outside: usize| {
        let is_refused =
            |seed: &String| samples::stretched(seed, outside).is_some_and(|it| trials.refuses(&it));
        (guesses.lengths.contains(&inside) || guesses.lengths.contains(&outside))
            && seeds.iter().any(is_refused)
    };
    let least =
        lengths.iter().min().filter(|&&it| changes(it, it - 1)).map(|&it| Test::MinLength(it));
    let most =
        lengths.iter().max().filter(|&&it| changes(it, it + 1)).map(|&it| Test::MaxLength(it));
    guesses.all.splice(..0, least.into_iter().chain(most).map(|test| Guess { test, cue: None }));
    Ok(())
}

/// Where no pattern explains a name's validator, finds the signs that it refuses wherever they are.
fn guess_characters(trials: &mut Trials, guesses: &mut Guesses) -> Result<()> {
    let spoilt = "abcd!efgh";
    if !guesses.is_about_characters
        || !trials.accepts("abcdefgh")
        || !trials.refuses(spoilt)
        || Choice::new(trials, guesses).limit().broken_by(spoilt).is_some()
    {
        return Ok(());
    }
    let places = |sign: char| {
        [format!("abcd{sign}efgh"), format!("{sign}abcdefgh"), format!("abcdefgh{sign}")]
    };
    let mut signs: Vec<_> = (' '..='~').filter(|it| !it.is_ascii_alphanumeric()).collect();
    for place in 0..3 {
        trials.ask(signs.iter().map(|&it| places(it)[place].clone()))?;
        signs.retain(|&it| trials.refuses(&places(it)[place]));
    }
    signs.retain(|&sign| !trials.values(true).iter().any(|it| it.contains(sign)));
    let signs = String::from_iter(signs);
    let class = format!("[{}]", regex_syntax::escape(&signs));
    guesses.all.push(Guess {
        test: known::avoids(&class, &format!("have none of the signs {signs:?}")),
        cue: None,
    });
    Ok(())
}

/// Sends the values near accepted ones that the chosen tests refuse, until the choice stands.
fn attack(trials: &mut Trials, guesses: &Guesses) -> Result<()> {
    let seeds = seeds(trials);
    let changes =
        seeds.iter().take(3).flat_map(|it| [samples::common_changes(it), samples::all_changes(it)]);
    let mut changes: Vec<_> = changes.flatten().collect();
    // A validator may take a range or a list of what its pattern matches.
    if let [first, .., last] = &trials.values(true)[..]
        && last.len() < 300
    {
        changes.extend(["-", ",", "&", ";", " "].map(|it| format!("{first}{it}{last}")));
    }
    loop {
        let Limit { tests, also, .. } = Choice::new(trials, guesses).limit();
        let near_exceptions =
            also.iter().flat_map(|it| [it.to_lowercase(), it.to_uppercase(), format!("{it}q")]);
        let values = changes.iter().cloned().chain(near_exceptions);
        let refused = values.filter(|value| {
            !trials.asked.contains(value) && !tests.iter().all(|it| it.passes(value))
        });
        let refused: Vec<_> = refused.collect();
        trials.ask(refused.iter().cloned())?;
        if !refused.iter().any(|it| trials.accepts(it)) {
            return Ok(());
        }
    }
}

struct Choice<'a> {
    guesses: &'a Guesses,
    /// Those that no test needs to pass come second.
    accepted: (Vec<&'a str>, Vec<&'a str>),
    /// Each with its complaints.
    refused: Vec<(&'a str, Vec<&'a str>)>,
}

impl<'a> Choice<'a> {
    fn new(trials: &'a Trials, guesses: &'a Guesses) -> Self {
        let is_plain = |it: &&str| !matches!(*it, "" | "*") && !guesses.words.contains(*it);
        let complaints = |value: &str| {
            let said = trials.said[value].iter().map(String::as_str);
            said.filter(|it| !it.contains("to be an empty string") && !it.contains("(0 - 0)"))
                .collect()
        };
        let refused = trials.values(false).into_iter().map(|it| (it, complaints(it))).collect();
        Self { guesses, accepted: trials.values(true).into_iter().partition(is_plain), refused }
    }

    fn all_accepted(&self) -> impl Iterator<Item = &'a str> {
        self.accepted.0.iter().chain(&self.accepted.1).copied()
    }

    /// Whether the test is the reason for the message that it was found beside.
    fn fits_cue(&self, guess: &Guess) -> bool {
        let Some(cue) = &guess.cue else {
            return true;
        };
        let cued = self.refused.iter().filter(|(_, said)| said.iter().any(|it| it.contains(cue)));
        let (passing, failing): (Vec<_>, Vec<_>) =
            cued.partition(|(value, _)| guess.test.passes(value));
        // If much of what it allows gets that message too, it is not the whole reason.
        failing.len() > passing.len() && passing.len() * 2 <= self.all_accepted().count()
    }

    fn is_necessary(&self, test: &Test) -> bool {
        self.accepted.0.iter().all(|it| test.passes(it))
            && self.all_accepted().any(|it| !it.is_empty() && test.passes(it))
            && self.accepted.1.iter().filter(|it| !test.passes(it)).count() <= MOST_EXCEPTIONS
    }

    fn limit(&self) -> Limit {
        let guesses =
            self.guesses.all.iter().filter(|it| self.is_necessary(&it.test) && self.fits_cue(it));
        let mut necessary = Vec::new();
        for Guess { test, .. } in guesses {
            let failing: Vec<_> =
                self.refused.iter().filter(|(value, _)| !test.passes(value)).collect();
            // Where every refusal has several complaints, each may be that of an alternative.
            if *test == Test::MinLength(1) || failing.iter().any(|(_, said)| said.len() <= 1) {
                necessary.push((test, failing));
            }
        }
        let (mut tests, mut unexplained) = (Vec::new(), Vec::from_iter(&self.refused));
        while let Some((test, failing)) =
            necessary.iter().min_by_key(|it| Reverse(it.1.len())).cloned()
            && !failing.is_empty()
        {
            tests.push(test.clone());
            let is_left =
                |it: &&(&str, Vec<&str>)| !failing.iter().any(|other| std::ptr::eq(*other, *it));
            unexplained.retain(is_left);
            for (_, others) in &mut necessary {
                others.retain(is_left);
            }
        }
        if let Some(count @ 2..) = unexplained.iter().map(|(_, said)| said.len()).min() {
            tests.extend(self.alternatives(count));
        }
        // A pattern that bounds the length too says it less plainly.
        let lengths = self.guesses.all.iter().map(|it| &it.test);
        let lengths = lengths.filter(|it| matches!(it, Test::MinLength(2..) | Test::MaxLength(_)));
        for length in lengths.filter(|it| self.is_necessary(it)) {
            if !tests.is_empty() {
                tests.retain(|it| it != length);
                tests.insert(0, length.clone());
            }
        }
        let also = self.accepted.1.iter().filter(|value| !tests.iter().all(|it| it.passes(value)));
        Limit { also: also.map(ToString::to_string).collect(), tests, ..Limit::default() }
    }

    /// The strictest tests of which each accepted value passes one, if there are `count` of them.
    fn alternatives(&self, count: usize) -> Option<Test> {
        let is_form = |it: &&Guess| {
            matches!(it.test, Test::List { .. } | Test::Format(_) | Test::Matches(..))
        };
        let mut forms: Vec<_> =
            self.guesses.all.iter().filter(is_form).map(|it| &it.test).collect();
        forms.retain(|test| self.all_accepted().any(|it| !it.is_empty() && test.passes(it)));
        forms.sort_by_cached_key(|test| self.refused.iter().filter(|it| test.passes(it.0)).count());
        let (mut chosen, mut left) = (Vec::<&Test>::new(), Vec::from_iter(self.all_accepted()));
        left.retain(|it| !it.is_empty());
        for test in forms {
            if left.iter().any(|it| test.passes(it)) {
                left.retain(|it| !test.passes(it));
                chosen.push(test);
            }
        }
        for index in (0..chosen.len()).rev() {
            let test = chosen.remove(index);
            if self
                .all_accepted()
                .any(|value| test.passes(value) && !chosen.iter().any(|it| it.passes(value)))
            {
                chosen.insert(index, test);
            }
        }
        (left.is_empty() && chosen.len() >= count)
            .then(|| Test::Any(chosen.into_iter().cloned().collect()))
    }

    fn learned(&self) -> Learned {
        let limit = self.limit();
        let refused: Vec<_> =
            self.refused.iter().map(|it| it.0).filter(|it| limit.broken_by(it).is_some()).collect();
        let mut against = Vec::<&str>::new();
        for test in &limit.tests {
            let fails_alone =
                |value: &&&str| limit.tests.iter().all(|it| it.passes(value) == (it != test));
            against.extend(refused.iter().find(fails_alone));
        }
        // Another argument with the same messages may have one of the tests that lost.
        let is_rival = |it: &&Guess| {
            !matches!(it.test, Test::Avoids(..) | Test::MinLength(_) | Test::MaxLength(_))
        };
        for Guess { test, .. } in self.guesses.all.iter().filter(is_rival) {
            let passing: Vec<_> = refused.iter().copied().filter(|it| test.passes(it)).collect();
            let is_likely = passing.len() * 2 < refused.len();
            if is_likely && !passing.iter().any(|it| against.contains(it)) {
                against.extend(passing.last());
            }
        }
        against.truncate(MOST_WITNESSES);
        let accepted: Vec<_> =
            self.all_accepted().filter(|it| (1..4200).contains(&it.len())).collect();
        let ends =
            accepted.first().into_iter().chain(accepted.last()).map(|&it| (it.to_owned(), true));
        let mut witnesses: Vec<_> =
            against.iter().map(|&it| (it.to_owned(), false)).chain(ends).collect();
        witnesses.dedup();
        Learned { limit, witnesses }
    }
}
