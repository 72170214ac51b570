//! The ranges in which a number must lie.

use anyhow::Result;
use schema::validators::{Limit, Test};

use super::{Learned, Trials, mentions, numbers_in};

const COMMON: &[f64] = &[
    -1.0, 1.0, 2.0, 3.0, 5.0, 7.0, 10.0, 16.0, 30.0, 60.0, 100.0, 128.0, 1000.0, 1024.0, 3600.0,
    65_536.0, 86_400.0, 1e6,
];
const SMALL_STEP: f64 = 1.0 / 1024.0;
/// A validator that says one of these accepts values which it does not name.
const PERIODIC: &[&str] = &["divisible", "multiple", "increment", "power", "step"];

pub(super) fn learn(trials: &mut Trials) -> Result<Learned> {
    let messages: Vec<_> = trials.said.values().flatten().cloned().collect();
    let says = |words| messages.iter().any(|it| mentions(it, words));
    let mut named: Vec<_> = messages.iter().flat_map(|it| numbers_in(it)).collect();
    named.push(0.0);
    let around = named.iter().flat_map(|&it| [it - 1.0, it, it + 1.0, it * 2.0, it * 3.0, -it]);
    trials.ask(around.chain(COMMON.iter().copied()).map(text))?;
    let halves: Vec<_> =
        sorted(trials).iter().filter(|it| it.1).take(2).map(|it| it.0 + 0.5).collect();
    trials.ask(halves.iter().copied().map(text))?;
    let is_whole = says(&["whole number", "not an integer"])
        && sorted(trials)
            .iter()
            .all(|&(number, is_accepted)| !is_accepted || number.fract() == 0.0);
    let step = if is_whole { 1.0 } else { SMALL_STEP };
    trials.ask(named.iter().flat_map(|&it| [it - step, it + step]).map(text))?;

    let mut seen = sorted(trials);
    seen.retain(|(number, _)| !is_whole || number.fract() == 0.0);
    let runs = seen.chunk_by(|a, b| a.1 == b.1).filter(|run| run[0].1);
    let runs: Vec<_> = runs.map(|run| (run[0].0, run[run.len() - 1].0)).collect();
    let (Some(first), Some(last)) = (runs.first(), runs.last()) else {
        return Ok(Learned::default());
    };
    // "Less than 8" names the first whole number that is refused.
    let is_bound = |inside: f64, outside: f64| {
        trials.refuses(&text(outside))
            && (named.contains(&inside) || (is_whole && named.contains(&outside)))
    };
    let least = Some(first.0).filter(|&it| is_bound(it, it - step));
    let most = Some(last.1).filter(|&it| is_bound(it, it + step));
    let (mut ranges, mut start) = (Vec::new(), least);
    for pair in runs.windows(2) {
        let (end, next) = (pair[0].1, pair[1].0);
        if !says(PERIODIC) && is_bound(end, end + step) && is_bound(next, next - step) {
            ranges.push((start, Some(end)));
            start = Some(next);
        }
    }
    ranges.push((start, most));

    let mut witnesses = Vec::new();
    for &(least, most) in ranges.iter().take(2).chain(ranges.last()) {
        for (bound, step) in [(least, -step), (most, step)] {
            witnesses.extend(
                bound.into_iter().flat_map(|it| [(text(it), true), (text(it + step), false)]),
            );
        }
    }
    witnesses.sort();
    witnesses.dedup();
    let mut tests = match ranges[..] {
        [(None, None)] => Vec::new(),
        [(least, most)] => vec![Test::Range(least, most)],
        _ => {
            vec![Test::Any(ranges.iter().map(|&(least, most)| Test::Range(least, most)).collect())]
        }
    };
    tests.extend(is_whole.then_some(Test::Whole));
    Ok(Learned { limit: Limit { tests, ..Limit::default() }, witnesses })
}

/// Adding zero turns -0 into 0.
fn text(number: f64) -> String {
    (number + 0.0).to_string()
}

/// Each number that was tried, with whether it was accepted.
fn sorted(trials: &Trials) -> Vec<(f64, bool)> {
    let seen =
        trials.said.iter().filter_map(|(it, said)| Some((it.parse().ok()?, said.is_empty())));
    let mut seen: Vec<(f64, bool)> = seen.collect();
    seen.sort_by(|a, b| a.0.total_cmp(&b.0));
    seen
}
