//! Findings in a file that several units include.

use std::collections::BTreeSet;

use diagnostic::Claim;

/// A misspelt name in an included file is one mistake, though it misses another file for each unit.
pub(crate) fn keep_one_for_each_place(claims: &mut [&mut Claim]) {
    let mut reported = BTreeSet::new();
    for claim in claims {
        claim
            .diagnostic
            .take_if(|it| !reported.insert((it.location.file.clone(), it.location.start)));
    }
}
