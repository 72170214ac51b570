//! Tells a typing mistake from a name or value that a later release may have added.

/// Shorter words differ by one letter on purpose.
const FEWEST_LETTERS: usize = 5;

/// The first of `known` from which `written` is [one slip](is_one_slip) away.
pub fn slip_of<'k>(written: &str, known: impl IntoIterator<Item = &'k str>) -> Option<&'k str> {
    known.into_iter().find(|known| is_one_slip(written, known))
}

/// Whether `written` is `known` with a letter missing, extra, wrong or swapped, and is not its
/// plural or singular. A digit is no letter.
pub fn is_one_slip(written: &str, known: &str) -> bool {
    if written.strip_suffix(['s', 'S']) == Some(known)
        || known.strip_suffix(['s', 'S']) == Some(written)
        || written.len().abs_diff(known.len()) > size_of::<char>()
        || written.chars().filter(|it| it.is_alphabetic()).count() < FEWEST_LETTERS
    {
        return false;
    }
    let (written, known): (Vec<_>, Vec<_>) = (written.chars().collect(), known.chars().collect());
    let start = written.iter().zip(&known).take_while(|(a, b)| a == b).count();
    let (mut written, mut known) = (&written[start..], &known[start..]);
    while let ([ours @ .., a], [theirs @ .., b]) = (written, known)
        && a == b
    {
        (written, known) = (ours, theirs);
    }
    let is_slip = match (written, known) {
        ([_], [] | [_]) | ([], [_]) => true,
        ([a, b], [c, d]) => a == d && b == c,
        _ => false,
    };
    is_slip && written.iter().chain(known).all(|it| it.is_alphabetic())
}

#[test]
fn only_a_slip_of_one_letter_counts() {
    for (written, known, expected) in [
        ("delay_secnds", "delay_seconds", true),
        ("messsage", "message", true),
        ("sekonds", "seconds", true),
        ("qeuue", "queue", true),
        ("größte", "grüßte", true),
        ("queue", "queue", false),
        ("nmae", "name", false),
        ("blocks", "block", false),
        ("block", "blocks", false),
        ("ipv6_address", "ipv4_address", false),
        ("standard2", "standard", false),
        ("relay_second", "delay_seconds", false),
    ] {
        assert_eq!(is_one_slip(written, known), expected, "{written}");
    }
}
