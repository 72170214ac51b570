//! Rows of tab-separated text, found by their first column without reading the rest.

use std::rc::Rc;

use crate::memo::{Memo, remembered};

/// No table has more columns after its first.
type Rows = Rc<[[&'static str; 6]]>;

/// Texts whose lines are each sorted by their first column.
#[derive(Clone, Copy)]
pub struct Table(pub &'static [&'static str]);

impl Table {
    /// The rows that start with `key`, without that column. A column that is `-` is empty.
    pub fn rows_of<const N: usize>(
        self,
        key: &str,
    ) -> impl Iterator<Item = [&'static str; N]> + use<N> {
        thread_local!(static FOUND: Memo<Rows> = Memo::default());
        let found = remembered(&FOUND, self.0, key, || self.search(key));
        (0..found.len()).map(move |row| std::array::from_fn(|column| found[row][column]))
    }

    fn search(self, key: &str) -> Rows {
        let lines = self.0.iter().flat_map(|text| {
            text[start_of(text, key)..].lines().take_while(|line| first_column(line) == key)
        });
        lines.map(|line| columns(line.split('\t').skip(1))).collect()
    }

    /// Every row, with its first column.
    pub fn rows<const N: usize>(self) -> impl Iterator<Item = [&'static str; N]> {
        self.0.iter().flat_map(|text| text.lines()).map(|line| columns(line.split('\t')))
    }

    /// Requires sorted rows of `width` columns, of which none is left out.
    #[track_caller]
    pub fn assert_well_formed(self, width: usize) {
        for text in self.0 {
            let mut previous = "";
            for line in text.lines() {
                assert!(previous <= first_column(line), "out of order: {line}");
                let filled = line.split('\t').filter(|column| !column.is_empty());
                assert_eq!(filled.count(), width, "{line}");
                previous = first_column(line);
            }
        }
    }
}

/// The entries of a column that lists several.
pub fn entries(column: &str) -> impl Iterator<Item = &str> + Clone {
    // A search for one character takes longer to start than these short entries take to scan.
    column.split_terminator([','])
}

fn columns<const N: usize>(mut all: impl Iterator<Item = &'static str>) -> [&'static str; N] {
    std::array::from_fn(|_| all.next().filter(|&column| column != "-").unwrap_or_default())
}

fn first_column(line: &str) -> &str {
    line.split_once('\t').map_or(line, |(first, _)| first)
}

/// Where the first line that is not before `key` starts.
fn start_of(text: &str, key: &str) -> usize {
    // Both bounds stay at the start of a line.
    let (mut low, mut high) = (0, text.len());
    while low < high {
        let before = text.as_bytes()[low..low.midpoint(high)].iter().rposition(|&it| it == b'\n');
        let start = before.map_or(low, |newline| low + newline + 1);
        let rest = &text[start..];
        if first_column(rest) < key {
            low = rest.find('\n').map_or(text.len(), |end| start + end + 1);
        } else {
            high = start;
        }
    }
    low
}

#[test]
fn finds_exactly_the_rows_of_a_key() {
    let table = Table(&["a\t1\na_b\t2\na_b\t-\nc\t4\n", "a_b\t5\r\n"]);
    let found = |key| Vec::from_iter(table.rows_of(key).map(|[value]| value));
    assert_eq!(
        ["a", "a_b", "b", "c", "d"].map(found),
        [&["1"][..], &["2", "", "5"], &[], &["4"], &[]]
    );
}
