//! Reading a folder into a module.

use std::path::Path;
use std::sync::Arc;

use files::join;
use rlint_terraform::{Block, Dialect, Kind, Module, Sources, references};

fn load_as(dialect: Dialect, files: &[(&str, &[u8])]) -> Arc<Module> {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        std::fs::write(folder.path().join(name), bytes).unwrap();
    }
    Sources::new(files::FileSystem::at(folder.path()).unwrap(), dialect)
        .module(Path::new("."))
        .unwrap()
}

fn load(files: &[(&str, &str)]) -> Arc<Module> {
    let files: Vec<_> = files.iter().map(|(name, text)| (*name, text.as_bytes())).collect();
    load_as(Dialect::Terraform, &files)
}

fn arguments<'a>(block: &Block<'a>) -> Vec<&'a str> {
    block.attributes().map(|attribute| &attribute.file().text()[attribute.span()]).collect()
}

#[test]
fn the_dialect_picks_among_twins() {
    let names = ["a.tf", "a.tofu", "b.tofu", "a.tf.json", ".c.tf", "d.TF", "e.tf~", "f.tfvars"];
    let files = names.map(|name| (name, &b""[..]));
    let read = |dialect| {
        load_as(dialect, &files)
            .files()
            .iter()
            .map(|file| file.name().to_owned())
            .collect::<Vec<_>>()
    };
    assert_eq!(read(Dialect::Terraform), ["a.tf", "a.tf.json"]);
    assert_eq!(read(Dialect::OpenTofu), ["a.tf.json", "a.tofu", "b.tofu"]);
}

#[test]
fn overrides_merge_in_name_order() {
    let module = load(&[
        (
            "z.tf",
            "resource \"t\" \"n\" {\n a = 1\n b = 1\n disk { c = 1 }\n nic { d = 1 }\n lifecycle { e = 1 }\n}",
        ),
        ("b_override.tf.json", r#"{"resource": {"t": {"n": {"b": 3}, "absent": {}}}}"#),
        (
            "a_override.tf",
            "resource \"t\" \"n\" {\n b = 2\n dynamic \"disk\" {}\n lifecycle { f = 2 }\n}",
        ),
    ]);
    let [resource] = module.blocks(Kind::Resource) else { panic!("one resource") };
    assert_eq!(resource.header().file.name(), "z.tf");
    assert_eq!(arguments(resource), ["a = 1", "\"b\": 3"]);
    assert_eq!(
        resource.blocks().map(|block| block.kind()).collect::<Vec<_>>(),
        ["nic", "lifecycle", "dynamic"]
    );
    assert_eq!(arguments(&resource.blocks_named("lifecycle").next().unwrap()), ["e = 1", "f = 2"]);
}

#[test]
fn settings_locals_and_providers_merge_by_name() {
    let module = load(&[
        (
            "main.tf",
            "terraform {\n cloud {}\n required_providers {\n a = 1\n b = 1\n }\n}\nlocals { x = 1 }\nprovider \"p\" {}\nprovider \"p\" { alias = \"w\" }",
        ),
        (
            "override.tf",
            "terraform {\n backend \"s3\" {}\n required_providers { a = 2 }\n}\nlocals { x = 2 }\nprovider \"p\" { region = 1 }",
        ),
    ]);
    let settings = module.settings();
    assert_eq!(settings.backend.unwrap().label(0), Some("s3"));
    assert_eq!(
        ["a", "b"].map(|name| settings.required_provider(name).unwrap().value().source()),
        ["2", "1"]
    );
    assert_eq!(module.local("x").unwrap().value().source(), "2");
    assert_eq!(
        module.blocks(Kind::Provider).iter().map(arguments).collect::<Vec<_>>(),
        [["region = 1"], ["alias = \"w\""]]
    );
}

#[test]
fn faults_are_located_and_the_rest_loads() {
    let files: [(&str, &[u8]); 3] = [
        ("a.tf", b"# caf\xe9\nlocals { a = \"caf\xe9\" }"),
        ("b.tf", b"variable \"v\" {}\nresource \"t\" {}"),
        ("c.tf", b"\xff\xfea\0"),
    ];
    let module = load_as(Dialect::Terraform, &files);
    let errors = module.errors().iter().map(|error| {
        let (file, span) = error.place.as_ref().unwrap();
        format!("{}:{} {}", file.name(), file.position(span.start).line, error.summary)
    });
    assert_eq!(
        errors.collect::<Vec<_>>(),
        ["a.tf:2 Not UTF-8", "c.tf:1 Not UTF-8", "b.tf:2 Wrong number of labels"]
    );
    assert!(module.variable("v").is_some());
}

#[test]
fn a_module_is_parsed_once_until_its_text_changes() {
    let mut sources = Sources::new(files::FileSystem::at("absent").unwrap(), Dialect::Terraform);
    let folder = Path::new("net");
    sources.set_text("net/main.tf", "");
    assert!(Arc::ptr_eq(&sources.module(folder).unwrap(), &sources.module(folder).unwrap()));
    sources.set_text("./net/main.tf", "variable \"v\" {}");
    assert!(sources.module(folder).unwrap().variable("v").is_some());
    assert!(sources.module(Path::new("other")).is_err());
}

#[test]
fn loops_bind_names_only_in_their_bodies() {
    let file = hcl::File::parse_expression(
        "",
        r#"[[for a, b in a.x : [for c in c : [a, b, c, d["y"].z[e].f]]], b.0.g]"#,
    );
    let found: Vec<_> =
        references(file.expressions()).map(|reference| reference.expr().source()).collect();
    assert_eq!(found, ["b.0.g", "e", "d[\"y\"].z", "c", "a.x"]);
}

#[test]
fn paths_are_cleaned() {
    for (folder, path, joined) in [
        (".", "./a", "a"),
        ("a", "..", "."),
        ("a", "../../b/", "../b"),
        ("..", "..", "../.."),
        ("a", "/../b", "/b"),
    ] {
        assert_eq!(join(Path::new(folder), path), Path::new(joined));
    }
}
