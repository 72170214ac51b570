//! How the program is built, by cargo and by pre-commit.

#[test]
fn the_hook_is_built_with_the_rust_that_the_manifest_names() {
    let hooks = include_str!("../../.pre-commit-hooks.yaml");
    let pin = format!("language_version: \"{}.", env!("CARGO_PKG_RUST_VERSION"));
    let built: Vec<_> = hooks.split("- id:").filter(|it| it.contains("language: rust")).collect();
    assert!(!built.is_empty() && built.iter().all(|hook| hook.contains(&pin)), "{hooks}");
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
