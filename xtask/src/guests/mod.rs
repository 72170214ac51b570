//! Builds the WASM files that are committed, so that installing and testing need no wasm target.

mod sources;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

const TARGET: &str = "wasm32-unknown-unknown";

/// The SHA-256 of the sources that each file was built from, and its path, one pair a line.
const RECORD: &str = "src/plugin/official/sources.txt";

/// Small code: it is committed, embedded, and copied into memory at each start.
const PROFILE: [&str; 6] = [
    "inherits='release'",
    "opt-level='s'",
    "lto=true",
    "codegen-units=1",
    "panic='abort'",
    "strip=true",
];

struct Guest {
    name: &'static str,
    /// The folders that it is built from.
    sources: &'static [&'static str],
    /// Whether it has the code of its rules about plans.
    has_plans: bool,
    output: &'static str,
}

const AWS: &[&str] = &["rulesets/sdk", "rulesets/common", "rulesets/aws"];
const GOOGLE: &[&str] = &["rulesets/sdk", "rulesets/common", "rulesets/google"];
const AZURERM: &[&str] = &["rulesets/sdk", "rulesets/common", "rulesets/azurerm"];
const ACME: &[&str] = &["rulesets/sdk", "examples/ruleset"];

const NAMES: [&str; 4] = ["aws", "google", "azurerm", "acme"];

const GUESTS: [Guest; 7] = [
    Guest { name: "aws", sources: AWS, has_plans: false, output: "src/plugin/official/aws.wasm" },
    Guest {
        name: "google",
        sources: GOOGLE,
        has_plans: false,
        output: "src/plugin/official/google.wasm",
    },
    Guest {
        name: "azurerm",
        sources: AZURERM,
        has_plans: false,
        output: "src/plugin/official/azurerm.wasm",
    },
    Guest {
        name: "aws",
        sources: AWS,
        has_plans: true,
        output: "src/plugin/official/aws-plans.wasm",
    },
    Guest {
        name: "google",
        sources: GOOGLE,
        has_plans: true,
        output: "src/plugin/official/google-plans.wasm",
    },
    Guest {
        name: "azurerm",
        sources: AZURERM,
        has_plans: true,
        output: "src/plugin/official/azurerm-plans.wasm",
    },
    Guest { name: "acme", sources: ACME, has_plans: true, output: "tests/plugin/acme.wasm" },
];

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Build only these
    #[arg(value_parser = NAMES)]
    names: Vec<String>,
}

pub(crate) fn run(args: Args) -> Result<()> {
    let root = crate::root();
    let flags = path_remapping()?;
    let mut record = fs::read_to_string(root.join(RECORD))?;
    for guest in &GUESTS {
        if !args.names.is_empty() && !args.names.iter().any(|name| name == guest.name) {
            continue;
        }
        let entry = guest.record_entry()?;
        let wasm = fs::read(guest.build(&flags)?)?;
        // Writing the same bytes again would make cargo rebuild rlint.
        if fs::read(root.join(guest.output)).ok().as_ref() != Some(&wasm) {
            fs::write(root.join(guest.output), &wasm)?;
        }
        println!("{}: {} kB", guest.output, wasm.len() / 1000);

        let others = record.lines().filter(|line| !line.ends_with(guest.output));
        let mut entries: Vec<_> = others.chain([entry.as_str()]).collect();
        entries.sort_by_key(|entry| entry.split(' ').next_back());
        record = entries.join("\n") + "\n";
        fs::write(root.join(RECORD), &record)?;
    }
    Ok(())
}

impl Guest {
    fn record_entry(&self) -> Result<String> {
        let hash = sources::hash(crate::root(), self.sources)?;
        Ok(format!("{hash}  {}", self.output))
    }

    /// One package at a time, so that no other's features reach it.
    fn build(&self, flags: &[String]) -> Result<PathBuf> {
        let target_folder = crate::root().join("target");
        let mut cargo = Command::new(env!("CARGO"));
        cargo
            .current_dir(crate::root())
            .env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"))
            .args(["rustc", "--lib", "--crate-type=cdylib", "--profile=guest"])
            .arg(format!("--package=rlint-ruleset-{}", self.name))
            .args((!self.has_plans).then_some("--features=rlint-sdk/without-plans"))
            .args(["--target", TARGET, "--target-dir"])
            .arg(&target_folder)
            .args(PROFILE.map(|setting| format!("--config=profile.guest.{setting}")));
        ensure!(
            cargo.status()?.success(),
            "could not build {}; it needs `rustup target add {TARGET}`",
            self.name
        );
        let file = format!("{TARGET}/guest/rlint_ruleset_{}.wasm", self.name);
        Ok(target_folder.join(file))
    }
}

/// Panic messages hold source paths. These flags make them the same on every machine.
fn path_remapping() -> Result<Vec<String>> {
    let remap = |from: &Path, to: &str| format!("--remap-path-prefix={}={to}", from.display());
    let version = rustc(&["--version", "--verbose"])?;
    let commit = version.lines().find_map(|l| l.strip_prefix("commit-hash: "));
    let standard = Path::new(rustc(&["--print", "sysroot"])?.trim()).join("lib/rustlib/src/rust");
    let mut flags = vec![remap(&standard, &format!("/rustc/{}", commit.unwrap_or_default()))];

    let cargo_home = PathBuf::from(env::var_os("CARGO_HOME").context("run this through cargo")?);
    for registry in fs::read_dir(cargo_home.join("registry/src"))? {
        flags.push(remap(&registry?.path(), "/crates"));
    }
    Ok(flags)
}

fn rustc(args: &[&str]) -> Result<String> {
    let output = Command::new("rustc").args(args).output()?;
    Ok(String::from_utf8(output.stdout)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn committed_guests_are_built_from_these_sources() {
        let record = fs::read_to_string(crate::root().join(RECORD)).unwrap();
        for guest in &GUESTS {
            let entry = guest.record_entry().unwrap();
            assert!(
                record.lines().any(|line| line == entry),
                "{} is out of date; run `cargo xtask guests {}`",
                guest.output,
                guest.name
            );
        }
    }

    #[test]
    fn committed_guests_name_no_folder_of_the_machine_that_built_them() {
        let local =
            regex::bytes::Regex::new(r"registry[/\\]src|rustlib|[/\\]rulesets[/\\]").unwrap();
        for guest in &GUESTS {
            let wasm = fs::read(crate::root().join(guest.output)).unwrap();
            assert!(!local.is_match(&wasm), "{}", guest.output);
        }
    }
}
