//! A ruleset written with the SDK serves its provider's schema.

use rlint_sdk::protocol::{Manifest, Outcome, Request, decode, encode};
use rlint_sdk::schema::{BlockSchema, SchemaSource, TypeKind};
use rlint_sdk::{Guest, Ruleset};
use serde::de::DeserializeOwned;

static RULESET: Ruleset = Ruleset::new("pantry", "1.0.0").schema(SchemaSource {
    source: "acme/pantry",
    version: "2.1.0",
    types: |kind| if kind == TypeKind::Resource { vec!["pantry_jar".into()] } else { Vec::new() },
    json: |_, name| match name {
        "pantry_jar" => Some(r#"{"attributes":{"size":{"type":"number","required":true}}}"#.into()),
        "pantry_shard" => Some("{".into()),
        _ => None,
    },
});

fn ask<T: DeserializeOwned>(request: &Request) -> Outcome<T> {
    decode(&Guest::new(&RULESET).handle(&encode(request), &mut query::NoModule))
}

fn resource(name: &str) -> Outcome<Option<BlockSchema>> {
    ask(&Request::Schema { kind: TypeKind::Resource, name: name.into() })
}

#[test]
fn a_schema_comes_one_type_at_a_time() {
    let manifest: Manifest = ask(&Request::Describe {}).unwrap();
    assert_eq!(manifest.schema.unwrap().source, "acme/pantry");
    let names: Vec<String> = ask(&Request::SchemaTypes { kind: TypeKind::Resource }).unwrap();
    assert_eq!(names, ["pantry_jar"]);
    assert!(resource("pantry_jar").unwrap().unwrap().attributes["size"].required);
    assert_eq!(resource("pantry_tin"), Ok(None));
    assert!(resource("pantry_shard").unwrap_err().contains("is not JSON"));
}
