//! The matcher behind every "did you mean".

/// In characters. The distance takes time with the square of the length.
const LONGEST: usize = 256;

/// The candidate that `value` is most likely a misspelling of, if any is close. Letter case is
/// ignored, and a third of the characters may be wrong. Of equally close ones, the first wins.
pub fn nearest<'a>(value: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if value.chars().nth(LONGEST).is_some() {
        return None;
    }
    let value = without_case(value);
    let length = value.chars().count();
    let limit = length.div_ceil(3);
    let scored = (candidates.into_iter())
        .filter(|candidate| candidate.chars().count() <= length + limit)
        .map(|candidate| (without_case(candidate), candidate))
        .filter(|(folded, _)| folded.chars().count().abs_diff(length) <= limit)
        .map(|(folded, candidate)| (strsim::osa_distance(&value, &folded), candidate));
    let (distance, best) = scored.min_by_key(|&(distance, _)| distance)?;
    (distance <= limit).then_some(best)
}

/// Upper case, since in it `ß` equals `ss`, and `ς` equals `σ`.
fn without_case(text: &str) -> String {
    text.to_uppercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_close_candidate_is_suggested() {
        assert_eq!(nearest("lagre", ["small", "large"]), Some("large"));
        assert_eq!(nearest("enormous", ["small", "large"]), None);
    }

    #[test]
    fn case_is_ignored_in_any_script() {
        for (value, meant) in [("REGION", "region"), ("РЕГИОН", "регион"), ("ΟΔΟΣ", "οδος")]
        {
            assert_eq!(nearest(value, ["other", meant]), Some(meant));
        }
    }

    #[test]
    fn lengths_are_in_characters() {
        assert_eq!(nearest("東京都", ["大阪府"]), None);
        assert_eq!(nearest("ab", ["ab東"]), Some("ab東"));
        let name = "東".repeat(200);
        assert_eq!(nearest(&name, [&name[3..]]), Some(&name[3..]));
    }

    #[test]
    fn a_huge_value_gets_no_suggestion() {
        let name = "a".repeat(300);
        assert_eq!(nearest(&name, [&name[1..]]), None);
    }
}
