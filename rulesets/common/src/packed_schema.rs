//! Serves one type of a provider's schema without reading the rest.

use miniz_oxide::inflate::decompress_to_vec;
use rlint_sdk::schema::TypeKind;

/// A schema as `cargo xtask data` writes it.
pub struct PackedSchema {
    /// A line for each chunk, with tabs between the keyword of its types, its offset in `chunks`,
    /// and the types' names, which spaces separate.
    pub index: &'static str,
    /// Deflate streams, each of which holds a line of JSON for each of its types.
    pub chunks: &'static [u8],
}

impl PackedSchema {
    pub fn types(&self, kind: TypeKind) -> Vec<String> {
        let names = self.chunks_of(kind).flat_map(|(_, names)| names.split(' '));
        names.map(String::from).collect()
    }

    pub fn json(&self, kind: TypeKind, name: &str) -> Option<String> {
        let (offset, line) = self.chunks_of(kind).find_map(|(offset, names)| {
            Some((offset, names.split(' ').position(|other| other == name)?))
        })?;
        let chunk = decompress_to_vec(self.chunks.get(offset.parse().ok()?..)?).ok()?;
        str::from_utf8(&chunk).ok()?.lines().nth(line).map(String::from)
    }

    /// The offset and the names of each chunk.
    fn chunks_of(&self, kind: TypeKind) -> impl Iterator<Item = (&str, &str)> {
        let keyword = match kind {
            TypeKind::Provider => "provider\t",
            TypeKind::Resource => "resource\t",
            TypeKind::Data => "data\t",
            TypeKind::Ephemeral => "ephemeral\t",
        };
        self.index.lines().filter_map(move |line| line.strip_prefix(keyword)?.split_once('\t'))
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
