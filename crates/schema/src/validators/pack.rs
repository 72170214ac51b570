//! The file that holds one provider's [`Record`]s.
//!
//! It starts with a line that lists the majors, a line for each chunk with its length and its first
//! key, and an empty line. The chunks follow, each a zlib stream of `KEY MAJOR JSON` lines that are
//! sorted by key and divided by tabs. The majors of one type are neighbours, so they compress well.

use std::collections::BTreeMap;
use std::fmt::Write;

use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::decompress_to_vec_zlib_with_limit;
use rlint_sdk::schema::TypeKind;

use super::Record;

/// Bytes of text after which a chunk ends: enough to compress well, and quick to inflate.
const CHUNK_SIZE: usize = 40_000;
const LARGEST_CHUNK: usize = 16 << 20;

/// Reads a file. `None` from any function means that the file is damaged.
pub struct Pack<'a> {
    /// In ascending order.
    pub majors: Vec<u64>,
    /// Each with its first key.
    chunks: Vec<(&'a str, &'a [u8])>,
}

/// What a type is called in a pack.
pub fn key(kind: TypeKind, name: &str) -> String {
    let kind = match kind {
        TypeKind::Provider => "provider",
        TypeKind::Resource => "resource",
        TypeKind::Data => "data",
        TypeKind::Ephemeral => "ephemeral",
    };
    format!("{name} {kind}")
}

impl<'a> Pack<'a> {
    pub fn open(bytes: &'a [u8]) -> Option<Self> {
        let end = bytes.windows(2).position(|pair| pair == b"\n\n")?;
        let (mut lines, mut rest) =
            (str::from_utf8(&bytes[..end]).ok()?.lines(), &bytes[end + 2..]);
        let majors = lines.next()?.split(' ').map(|it| it.parse().ok()).collect::<Option<_>>()?;
        let mut chunks = Vec::new();
        for line in lines {
            let (length, key) = line.split_once(' ')?;
            chunks.push((key, rest.split_off(..length.parse::<usize>().ok()?)?));
        }
        rest.is_empty().then_some(Self { majors, chunks })
    }

    /// An empty record if the provider asks nothing of the type.
    pub fn record(&self, key: &str, major: u64) -> Option<Record> {
        let later = self.chunks.partition_point(|&(first, _)| first <= key);
        let Some(&(_, chunk)) = self.chunks[..later].last() else {
            return Some(Record::default());
        };
        let text = decompress_to_vec_zlib_with_limit(chunk, LARGEST_CHUNK).ok()?;
        let (text, start) = (String::from_utf8(text).ok()?, format!("{key}\t{major}\t"));
        match text.lines().find_map(|line| line.strip_prefix(&start)) {
            Some(json) => serde_json::from_str(json).ok(),
            None => Some(Record::default()),
        }
    }

    /// The file for these records, which are by major and [`key`].
    pub fn write(majors: &BTreeMap<u64, BTreeMap<String, Record>>) -> serde_json::Result<Vec<u8>> {
        let mut types = BTreeMap::<&str, String>::new();
        for (major, records) in majors {
            for (key, record) in records.iter().filter(|(_, it)| **it != Record::default()) {
                let json = serde_json::to_string(record)?;
                let _ = writeln!(types.entry(key).or_default(), "{key}\t{major}\t{json}");
            }
        }
        let mut chunks = Vec::<(&str, String)>::new();
        for (key, lines) in types {
            match chunks.last_mut() {
                Some((_, text)) if text.len() + lines.len() <= CHUNK_SIZE => text.push_str(&lines),
                _ => chunks.push((key, lines)),
            }
        }
        let mut index = majors.keys().map(u64::to_string).collect::<Vec<_>>().join(" ");
        let mut body = Vec::new();
        for (key, text) in chunks {
            let chunk = compress_to_vec_zlib(text.as_bytes(), 7);
            let _ = write!(index, "\n{} {key}", chunk.len());
            body.extend(chunk);
        }
        Ok([index.as_bytes(), b"\n\n", &body].concat())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn record(name: &str) -> Record {
        Record { required: vec![name.repeat(CHUNK_SIZE / 3)], ..Record::default() }
    }

    fn file() -> Vec<u8> {
        let records = |names: &[&str]| names.iter().map(|&it| (it.into(), record(it))).collect();
        Pack::write(&BTreeMap::from([(4, records(&["b", "c"])), (5, records(&["c", "d"]))]))
            .unwrap()
    }

    #[test]
    fn a_record_is_found_by_its_key_and_major() {
        let file = file();
        let pack = Pack::open(&file).unwrap();
        assert_eq!((&pack.majors[..], pack.chunks.len()), (&[4, 5][..], 3));
        for (key, major) in [("b", 4), ("c", 4), ("c", 5), ("d", 5)] {
            assert_eq!(pack.record(key, major), Some(record(key)));
        }
        for (key, major) in [("a", 4), ("b", 5), ("e", 5)] {
            assert_eq!(pack.record(key, major), Some(Record::default()));
        }
    }

    #[test]
    fn damage_is_noticed() {
        let mut file = file();
        assert!((0..file.len()).all(|length| Pack::open(&file[..length]).is_none()));
        *file.last_mut().unwrap() ^= 1;
        assert_eq!(Pack::open(&file).unwrap().record("d", 5), None);
    }
}
