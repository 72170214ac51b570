//! The file that holds all the majors of one provider.
//!
//! It is a series of zlib streams, whose checksums reveal damage: an [`Index`], then the chunks.
//! A chunk holds a few records, each of which is one type's [`Body`] in one major. Records are
//! sorted by type and then by major, so that a type's majors, which differ little, share a chunk.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;

use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::decompress_to_vec_zlib_with_limit;
use rlint_sdk::schema::TypeKind;
use serde::{Deserialize, Serialize};

use super::Damaged;
use super::record::{Body, Types};

/// Bytes of records in a chunk: enough to compress well, and quick to unpack.
const CHUNK_SIZE: usize = 32_000;
/// No stream comes near it.
const MAX_UNPACKED_SIZE: usize = 64 << 20;
const COMPRESSION_LEVEL: u8 = 9;

/// A set of majors, with a bit for each number.
type Majors = u64;

#[derive(Default, Serialize, Deserialize)]
struct Index {
    /// Sorted by kind and name.
    entries: Vec<Entry>,
    chunks: Vec<Chunk>,
    lists_ephemeral: Majors,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    kind: TypeKind,
    name: String,
    /// It has a record for each.
    majors: Majors,
    /// The number of its first record, which follows from the entries before it.
    #[serde(skip)]
    first_record: usize,
}

#[derive(Serialize, Deserialize)]
struct Chunk {
    first_record: usize,
    /// Counted from the end of the index.
    offset: usize,
    size: usize,
}

pub(super) struct Pack {
    address: &'static str,
    bytes: &'static [u8],
    /// The index and the bytes after it, or `None` if it is damaged.
    opened: OnceLock<Option<(Index, &'static [u8])>>,
}

impl Pack {
    pub(super) const fn new(address: &'static str, bytes: &'static [u8]) -> Self {
        Self { address, bytes, opened: OnceLock::new() }
    }

    pub(super) fn type_names(
        &self,
        major: u64,
        kind: TypeKind,
    ) -> Result<impl Iterator<Item = &str>, Damaged> {
        let entries = self.open()?.0.entries.iter();
        let entries = entries.filter(move |it| it.kind == kind && it.majors & bit(major) != 0);
        Ok(entries.map(|entry| entry.name.as_str()))
    }

    pub(super) fn has(&self, major: u64, kind: TypeKind, name: &str) -> Result<bool, Damaged> {
        Ok(self.open()?.0.record(major, kind, name).is_some())
    }

    pub(super) fn lists_ephemeral(&self, major: u64) -> Result<bool, Damaged> {
        Ok(self.open()?.0.lists_ephemeral & bit(major) != 0)
    }

    pub(super) fn body(
        &self,
        major: u64,
        kind: TypeKind,
        name: &str,
    ) -> Result<Option<Body>, Damaged> {
        let (index, chunks) = self.open()?;
        let Some(record) = index.record(major, kind, name) else {
            return Ok(None);
        };
        index.read(record, chunks).map(Some).ok_or(self.damaged())
    }

    fn open(&self) -> Result<&(Index, &'static [u8]), Damaged> {
        self.opened.get_or_init(|| Index::open(self.bytes)).as_ref().ok_or(self.damaged())
    }

    fn damaged(&self) -> Damaged {
        Damaged { address: self.address }
    }
}

impl Index {
    fn open(bytes: &[u8]) -> Option<(Self, &[u8])> {
        let (stream, chunks) = postcard::take_from_bytes::<&[u8]>(bytes).ok()?;
        let mut index: Self = postcard::from_bytes(&inflate(stream)?).ok()?;
        let mut records = 0;
        for entry in &mut index.entries {
            entry.first_record = records;
            records += entry.majors.count_ones() as usize;
        }
        Some((index, chunks))
    }

    /// The number of a type's record.
    fn record(&self, major: u64, kind: TypeKind, name: &str) -> Option<usize> {
        let at = self.entries.binary_search_by_key(&(kind, name), |it| (it.kind, &it.name));
        let entry = &self.entries[at.ok()?];
        if entry.majors & bit(major) == 0 {
            return None;
        }
        let older = entry.majors & (bit(major) - 1);
        Some(entry.first_record + older.count_ones() as usize)
    }

    fn read(&self, record: usize, chunks: &[u8]) -> Option<Body> {
        let next = self.chunks.partition_point(|chunk| chunk.first_record <= record);
        let chunk = self.chunks.get(next.checked_sub(1)?)?;
        let unpacked = inflate(chunks.get(chunk.offset..)?.get(..chunk.size)?)?;
        let records: Vec<&[u8]> = postcard::from_bytes(&unpacked).ok()?;
        postcard::from_bytes(records.get(record.checked_sub(chunk.first_record)?)?).ok()
    }
}

/// Zero for a number that is too high to be stored.
fn bit(major: u64) -> Majors {
    if major < Majors::BITS.into() { 1 << major } else { 0 }
}

fn inflate(stream: &[u8]) -> Option<Vec<u8>> {
    decompress_to_vec_zlib_with_limit(stream, MAX_UNPACKED_SIZE).ok()
}

/// The file for a provider with these majors, or why there can be none.
pub fn pack(majors: &BTreeMap<u64, Types>) -> Result<Vec<u8>, String> {
    let (mut index, mut records) = (Index::default(), Vec::new());
    for (&number, types) in majors {
        if bit(number) == 0 {
            return Err(format!("major version {number} is too high for the store"));
        }
        if types.lists_ephemeral {
            index.lists_ephemeral |= bit(number);
        }
    }
    let keys: BTreeSet<_> = majors.values().flat_map(|types| types.bodies.keys()).collect();
    for key @ (kind, name) in keys {
        let mut entry = Entry { kind: *kind, name: name.clone(), majors: 0, first_record: 0 };
        for (&number, types) in majors {
            if let Some(body) = types.bodies.get(key) {
                entry.majors |= bit(number);
                records.push(encode(body)?);
            }
        }
        index.entries.push(entry);
    }

    let (mut chunks, mut first_record) = (Vec::new(), 0);
    while first_record < records.len() {
        let chunk = first_chunk(&records[first_record..]);
        let stream = compress_to_vec_zlib(&encode(chunk)?, COMPRESSION_LEVEL);
        index.chunks.push(Chunk { first_record, offset: chunks.len(), size: stream.len() });
        chunks.extend(stream);
        first_record += chunk.len();
    }
    let mut bytes = encode(&compress_to_vec_zlib(&encode(&index)?, COMPRESSION_LEVEL))?;
    bytes.extend(chunks);
    Ok(bytes)
}

/// As many of `records` as fit into a chunk, and at least one.
fn first_chunk(records: &[Vec<u8>]) -> &[Vec<u8>] {
    let mut size = 0;
    let fitting = records.iter().take_while(|record| {
        size += record.len();
        size <= CHUNK_SIZE
    });
    &records[..fitting.count().max(1)]
}

fn encode(value: &(impl Serialize + ?Sized)) -> Result<Vec<u8>, String> {
    postcard::to_allocvec(value).map_err(|error| error.to_string())
}
