//! How the program is built, by cargo, pre-commit, Docker and the workflows.

const RELEASE_WORKFLOW: &str = include_str!("../../.github/workflows/release.yml");

#[test]
fn the_hook_is_built_with_the_rust_that_the_manifest_names() {
    let hooks = include_str!("../../.pre-commit-hooks.yaml");
    let pin = format!("language_version: \"{}.", env!("CARGO_PKG_RUST_VERSION"));
    let built: Vec<_> = hooks.split("- id:").filter(|it| it.contains("language: rust")).collect();
    assert!(!built.is_empty() && built.iter().all(|hook| hook.contains(&pin)), "{hooks}");
}

#[test]
fn the_image_and_the_workflows_use_that_rust_too() {
    let version = env!("CARGO_PKG_RUST_VERSION");
    assert!(include_str!("../../Dockerfile").contains(&format!("FROM rust:{version}-")));
    for workflow in [include_str!("../../.github/workflows/test.yml"), RELEASE_WORKFLOW] {
        assert!(workflow.contains(&format!("RUSTUP_TOOLCHAIN: \"{version}.")));
    }
}

#[test]
fn a_release_has_each_file_that_the_action_downloads() {
    let words = include_str!("../../.github/action/install").split_whitespace();
    let files: Vec<_> = words.filter_map(|word| word.strip_prefix("file=rlint-")).collect();
    assert!(!files.is_empty());
    for file in files {
        assert!(RELEASE_WORKFLOW.contains(&format!("file: rlint-{file} }}")), "{file}");
    }
}

#[cfg(all(target_os = "linux", target_endian = "little"))]
#[test]
fn the_program_is_position_independent() {
    use std::io::Read;

    const ET_DYN: [u8; 2] = [3, 0];
    let mut header = [0; 18];
    std::fs::File::open(env!("CARGO_BIN_EXE_rlint")).unwrap().read_exact(&mut header).unwrap();
    assert_eq!(header[16..], ET_DYN);
}
