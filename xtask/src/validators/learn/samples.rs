//! Values to try: those that a pattern matches, and small changes to one that is accepted.

use fastrand::Rng;
use regex_syntax::hir::{Class, Hir, HirKind};

const SAMPLES: usize = 8;
const LONGEST_SAMPLE: usize = 1100;

/// Its shortest and longest forms, and some between. There are none if it cannot be read.
pub(super) fn of_pattern(source: &str) -> Vec<String> {
    // Go takes this hyphen as itself.
    let source = source.replace(r"\w-", r"\w\-").replace(r"\d-", r"\d\-").replace(r"\s-", r"\s\-");
    let Ok(tree) = regex_syntax::parse(&source) else {
        return Vec::new();
    };
    let mut random = Rng::with_seed(1);
    let sample = |round| {
        let mut text = String::new();
        write(&tree, round, &mut random, &mut text);
        text
    };
    (0..SAMPLES).map(sample).collect()
}

fn write(tree: &Hir, round: usize, random: &mut Rng, text: &mut String) {
    match tree.kind() {
        HirKind::Literal(literal) => text.push_str(&String::from_utf8_lossy(&literal.0)),
        HirKind::Class(Class::Unicode(class)) => {
            let ranges = class.iter().take_while(|it| it.start() <= '~');
            let all: Vec<_> =
                ranges.flat_map(|it| it.start().max(' ')..=it.end().min('~')).collect();
            // Plain values are the likeliest to pass the argument's other checks.
            let plain: Vec<_> = all.iter().copied().filter(char::is_ascii_lowercase).collect();
            text.extend(random.choice(if round < 3 && !plain.is_empty() { plain } else { all }));
        }
        HirKind::Repetition(repeat) => {
            let most = repeat.max.unwrap_or(repeat.min + 8);
            let count = match round {
                0 => repeat.min,
                1 => most,
                _ => random.u32(repeat.min..=most.min(repeat.min + 6)),
            };
            for _ in 0..count {
                if text.len() < LONGEST_SAMPLE {
                    write(&repeat.sub, round, random, text);
                }
            }
        }
        HirKind::Capture(group) => write(&group.sub, round, random, text),
        HirKind::Concat(parts) => parts.iter().for_each(|part| write(part, round, random, text)),
        HirKind::Alternation(options) => {
            write(&options[random.usize(..options.len())], round, random, text);
        }
        HirKind::Class(Class::Bytes(_)) | HirKind::Empty | HirKind::Look(_) => {}
    }
}

fn inserted(seed: &str, at: usize, added: &str) -> String {
    let (before, after) = seed.split_at(seed.floor_char_boundary(at));
    [before, added, after].concat()
}

/// The changes that validators most often have a message for.
pub(super) fn common_changes(seed: &str) -> Vec<String> {
    let middle =
        ["--", "..", "__", "_", "!", " "].map(|it| inserted(seed, seed.len().div_ceil(2), it));
    let ends = ["-", ".", "_", "1", " "]
        .iter()
        .flat_map(|it| [format!("{it}{seed}"), format!("{seed}{it}")]);
    middle.into_iter().chain(ends).chain([seed.to_uppercase(), seed.to_lowercase()]).collect()
}

/// Each kind of character in the middle and some at the ends, a piece less, and the value twice.
pub(super) fn all_changes(seed: &str) -> Vec<String> {
    let middle = "\"#$%&'()*+,-./:;<=>?@[\\]^`{|}~\nqQ0é".chars();
    let mut changes: Vec<_> =
        middle.map(|it| inserted(seed, seed.len().div_ceil(2), &it.to_string())).collect();
    changes.extend(
        ["q", "Q", "/", "*", "\n"]
            .iter()
            .flat_map(|it| [format!("{it}{seed}"), format!("{seed}{it}")]),
    );
    changes.extend([",", ".", "/", ":", "-"].map(|it| format!("{seed}{it}{seed}")));
    let cuts =
        [1, seed.len() / 2, seed.len().saturating_sub(1)].map(|at| seed.floor_char_boundary(at));
    changes.extend(cuts.iter().flat_map(|&at| [seed[..at].to_owned(), seed[at..].to_owned()]));
    changes
}

/// `seed` made so long by repeating its last letter or digit, or by cutting its end.
pub(super) fn stretched(seed: &str, length: usize) -> Option<String> {
    if length <= seed.len() {
        return seed.get(..length).map(String::from);
    }
    let at = seed.rfind(|it: char| it.is_ascii_alphanumeric())?;
    Some(inserted(seed, at, &seed[at..=at].repeat(length - seed.len())))
}
