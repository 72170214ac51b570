//! `--init` with a Go plugin's archive, and with signatures for both kinds of plugin.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use flate2::Compression;
use flate2::write::DeflateEncoder;
use rawzip::path::EntryPath;
use rawzip::{CompressionMethod, ZipArchiveWriter};

use crate::install::{CHECKSUMS, Route, Server, serve, sha256};
use crate::signer::Signer;
use crate::support::{ACME, Folder};

const ALLOW: &str = "--allow-plugin=acme";
const PROGRAM: &[u8] = b"a program";
const FILE: u32 = 0o100_644;
const LINK: u32 = 0o120_777;

/// A file of a release, by name.
type Asset = (String, Vec<u8>);

fn program_name() -> String {
    format!("tflint-ruleset-acme{EXE_SUFFIX}")
}

/// Each entry has a path and a mode, and [`PROGRAM`] as its content.
fn zip(entries: &[(&str, u32)]) -> Asset {
    let mut bytes = Vec::new();
    let mut archive = ZipArchiveWriter::new(&mut bytes);
    for &(path, mode) in entries {
        let file = archive.new_file(EntryPath::verbatim(path.as_bytes())).unix_permissions(mode);
        let (mut entry, config) =
            file.compression_method(CompressionMethod::DEFLATE).start().unwrap();
        let mut writer = config.wrap(DeflateEncoder::new(&mut entry, Compression::fast()));
        writer.write_all(PROGRAM).unwrap();
        let (encoder, descriptor) = writer.finish().unwrap();
        encoder.finish().unwrap();
        entry.finish(descriptor).unwrap();
    }
    archive.finish().unwrap();
    (Folder::new().spec("acme").go_archive_name(), bytes)
}

fn good_zip() -> Asset {
    zip(&[("LICENSE", FILE), (&program_name(), FILE)])
}

fn wasm() -> Asset {
    ("rlint-ruleset-acme.wasm".into(), ACME.into())
}

fn route(name: &str, body: Vec<u8>) -> Route {
    (CHECKSUMS.replace("checksums.txt", name).leak(), "200 OK", body)
}

/// The first route has the checksums.
fn release(assets: &[Asset]) -> Vec<Route> {
    let lines = assets.iter().map(|(name, bytes)| format!("{}  {name}\n", sha256(bytes)));
    let checksums = route("checksums.txt", String::from_iter(lines).into());
    let files = assets.iter().map(|(name, bytes)| route(name, bytes.clone()));
    [checksums].into_iter().chain(files).collect()
}

struct Checkout {
    folder: Folder,
    server: Server,
}

impl Checkout {
    /// `settings` are more lines of the `plugin` block.
    fn new(routes: Vec<Route>, settings: &str) -> Self {
        let (folder, server) = (Folder::new(), serve(routes));
        let origin = format!("source = \"{}/acme/rules\"\nversion = \"1.0.0\"", server.address);
        let config = format!("plugin acme {{\nenabled = true\n{origin}\n{settings}\n}}\n");
        folder.write(".tflint.hcl", config.as_bytes());
        Self { folder, server }
    }

    /// All that it prints, as an error if it fails.
    fn init(&self, flags: &[&str]) -> Result<String, String> {
        let mut command = Command::new(env!("CARGO_BIN_EXE_rlint"));
        command.arg("--init").args(flags).current_dir(self.folder.path());
        command.env_remove("TFLINT_CONFIG_FILE").env("TFLINT_PLUGIN_DIR", "plugins");
        let output = command.output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        if output.status.success() { Ok(text) } else { Err(text) }
    }

    fn installed(&self, name: &str) -> PathBuf {
        let source = self.server.address.replace(':', "_");
        self.folder.path().join(format!("plugins/{source}/acme/rules/1.0.0/{name}"))
    }

    #[track_caller]
    fn assert_refused(&self, flags: &[&str], expected: &str) {
        let before = count_entries(self.folder.path());
        let message = self.init(flags).unwrap_err();
        assert!(message.contains(expected), "{message}");
        assert_eq!(count_entries(self.folder.path()), before);
    }
}

fn count_entries(folder: &Path) -> usize {
    fs::read_dir(folder).unwrap().count()
}

#[test]
fn a_program_is_installed_where_tflint_would_but_only_with_the_flag() {
    let checkout = Checkout::new(release(&[good_zip()]), "");
    checkout.assert_refused(&[], ALLOW);
    assert_eq!(checkout.server.requests.try_iter().count(), 1);

    let output = checkout.init(&[ALLOW]).unwrap();
    assert!(output.contains("now installed") && output.contains("no signature"), "{output}");
    let path = checkout.installed(&program_name());
    assert_eq!(fs::read(&path).unwrap(), PROGRAM);
    assert_eq!(count_entries(path.parent().unwrap()), 1);
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&path.metadata().unwrap()) & 0o777, 0o755);
    assert!(checkout.init(&[]).unwrap().contains("already installed"));

    fs::write(&path, "").unwrap();
    assert!(checkout.init(&[ALLOW]).unwrap().contains("now installed"));
}

#[test]
fn a_release_with_both_kinds_gives_its_wasm_file() {
    let checkout = Checkout::new(release(&[good_zip(), wasm()]), "");
    checkout.init(&[ALLOW]).unwrap();
    assert!(checkout.installed(&wasm().0).exists());
    assert!(!checkout.installed(&program_name()).exists());
}

#[test]
fn a_signature_must_be_there_and_be_the_keys_own() {
    let signer = Signer::new();
    for asset in [good_zip(), wasm()] {
        let routes = release(&[asset]);
        let checksums = routes[0].2.clone();
        let with = |signature: Option<Vec<u8>>| {
            let signature = signature.map(|bytes| route("checksums.txt.sig", bytes));
            Checkout::new(routes.iter().cloned().chain(signature).collect(), &signer.setting())
        };
        let output = with(Some(signer.sign(&checksums))).init(&[ALLOW]).unwrap();
        assert!(output.contains("now installed") && !output.contains("no signature"), "{output}");

        with(Some(Signer::new().sign(&checksums)))
            .assert_refused(&[ALLOW], "not made for this file");
        with(Some(signer.sign(b"other"))).assert_refused(&[ALLOW], "not made for this file");
        with(Some(b"junk".into())).assert_refused(&[ALLOW], "is not a PGP signature");
        with(None).assert_refused(&[ALLOW], "with checksums.txt.sig");
    }
}

#[test]
fn a_check_that_rlint_cannot_make_is_not_skipped_in_silence() {
    let with = |settings: &str| Checkout::new(release(&[good_zip()]), settings);
    with("signing_key = \"key\"").assert_refused(&[ALLOW], "is not a PGP public key");
    with("signature = \"pgp\"").assert_refused(&[ALLOW], "needs a `signing_key`");

    let attested = with("signature = \"attestation\"");
    attested.assert_refused(&[ALLOW], "cannot verify the attestation");
    let pin = |bytes| format!("[plugin.acme]\nsha256 = \"{}\"", sha256(bytes));
    attested.folder.write("rlint.toml", pin(b"other").as_bytes());
    attested.assert_refused(&[ALLOW], "rlint.toml says");
    attested.folder.write("rlint.toml", pin(PROGRAM).as_bytes());
    assert!(attested.init(&[ALLOW]).unwrap().contains("cannot verify an attestation"));

    let off = with(&format!("signature = \"none\"\n{}", Signer::new().setting()));
    assert!(off.init(&[ALLOW]).unwrap().contains("no signature"));
}

#[test]
fn an_archive_with_a_path_that_leads_out_is_refused() {
    let name = program_name();
    for path in ["../evil", "a/../../evil", "/evil", "..\\evil", "C:evil", &format!("../{name}")] {
        let routes = release(&[zip(&[(&name, FILE), (path, FILE)])]);
        Checkout::new(routes, "").assert_refused(&[ALLOW], "leads out of its folder");
    }
}

#[test]
fn an_archive_without_the_program_or_with_other_bytes_is_refused() {
    let mut changed = release(&[good_zip()]);
    changed[1].2.push(0);
    for (routes, expected) in [
        (release(&[zip(&[("LICENSE", FILE)])]), "does not hold tflint-ruleset-acme"),
        (release(&[zip(&[(&program_name(), LINK)])]), "is a link"),
        (release(&[(good_zip().0, b"no archive".into())]), ".zip: "),
        (changed, "checksums.txt says"),
    ] {
        Checkout::new(routes, "").assert_refused(&[ALLOW], expected);
    }
}
