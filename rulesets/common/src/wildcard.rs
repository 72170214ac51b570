//! Patterns in which `*` stands for any text and `?` for one byte, in any letter case.

pub fn matches(pattern: &str, text: &str) -> bool {
    let (pattern, text) = (pattern.as_bytes(), text.as_bytes());
    // Only the last star need ever take more, so the work is at most the product of the lengths.
    let (mut next, mut read, mut last_star) = (0, 0, None);
    while read < text.len() {
        match (pattern.get(next), last_star) {
            (Some(b'*'), _) => {
                next += 1;
                last_star = Some((next, read));
            }
            (Some(byte), _) if *byte == b'?' || byte.eq_ignore_ascii_case(&text[read]) => {
                (next, read) = (next + 1, read + 1);
            }
            (_, Some((after, taken))) => {
                (next, read) = (after, taken + 1);
                last_star = Some((next, read));
            }
            (_, None) => return false,
        }
    }
    pattern[next..].iter().all(|&byte| byte == b'*')
}

#[test]
fn stars_and_question_marks() {
    for pattern in ["getobject", "Get*", "*Object", "G*t*t", "Get?bject", "**"] {
        assert!(matches(pattern, "GetObject"), "{pattern}");
    }
    for pattern in ["", "Get", "*Objec", "GetObject?", "G*x*"] {
        assert!(!matches(pattern, "GetObject"), "{pattern}");
    }
}
