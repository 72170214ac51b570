//! Serves one type of a provider's schema without reading the rest.

use miniz_oxide::inflate::decompress_to_vec;
use rlint_sdk::schema::TypeKind;

/// A schema as `cargo xtask data` writes it.
pub struct PackedSchema {
    /// A line for each chunk, with tabs between the keyword of its types, its offset in `chunks`,
    /// and the types' names, which spaces separate. The names of a keyword are sorted.
    pub index: &'static str,
    /// Deflate streams, each of which holds a line of JSON for each of its types.
    pub chunks: &'static [u8],
}

impl PackedSchema {
    pub fn types(&self, kind: TypeKind) -> Vec<String> {
        let chunks = self.entries().filter(|entry| entry.keyword == keyword(kind));
        chunks.flat_map(|entry| entry.names.split(' ')).map(String::from).collect()
    }

    pub fn json(&self, kind: TypeKind, name: &str) -> Option<String> {
        let mut entries = self.entries();
        let entry = entries.find(|entry| {
            entry.keyword == keyword(kind) && entry.names.rsplit(' ').next() >= Some(name)
        })?;
        let line = entry.names.split(' ').position(|other| other == name)?;
        // The inflater clears a buffer in proportion to its input, so it gets only this chunk.
        let end = entries.next().map_or(Ok(self.chunks.len()), |next| next.offset.parse());
        let chunk = self.chunks.get(entry.offset.parse().ok()?..end.ok()?)?;
        let chunk = decompress_to_vec(chunk).ok()?;
        str::from_utf8(&chunk).ok()?.lines().nth(line).map(String::from)
    }

    fn entries(&self) -> impl Iterator<Item = Entry> {
        self.index.lines().filter_map(|line| {
            let mut columns = line.splitn(3, '\t');
            Some(Entry {
                keyword: columns.next()?,
                offset: columns.next()?,
                names: columns.next()?,
            })
        })
    }
}

/// A line of the index.
struct Entry {
    keyword: &'static str,
    offset: &'static str,
    names: &'static str,
}

fn keyword(kind: TypeKind) -> &'static str {
    match kind {
        TypeKind::Provider => "provider",
        TypeKind::Resource => "resource",
        TypeKind::Data => "data",
        TypeKind::Ephemeral => "ephemeral",
    }
}

/// Declares `SCHEMA` and `SOURCES` from the calling crate's `data` folder.
#[macro_export]
macro_rules! provider_data {
    ($source:literal) => {
        include!("../data/versions.rs");

        static PACKED_SCHEMA: $crate::PackedSchema = $crate::PackedSchema {
            index: include_str!("../data/schema.tsv"),
            chunks: include_bytes!("../data/schema.bin"),
        };

        const SCHEMA: rlint_sdk::schema::SchemaSource = rlint_sdk::schema::SchemaSource {
            source: $source,
            version: PROVIDER_VERSION,
            types: |kind| PACKED_SCHEMA.types(kind),
            json: |kind, name| PACKED_SCHEMA.json(kind, name),
        };
    };
}
