//! Times rlint beside its peers, in one run. docs/performance.md has the method.

mod editor;
mod inputs;
mod measure;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::slice;

use anyhow::{Result, ensure};

use inputs::Scratch;
use measure::{Cost, measure};

const JSON: &str = "--format=json";
const AWS: &str = "--enable-plugin=aws";
const RULESETS: [&str; 3] = [AWS, "--enable-plugin=google", "--enable-plugin=azurerm"];

#[derive(clap::Args)]
pub struct Args {
    /// Repositories to lint
    #[arg(required = true)]
    folders: Vec<PathBuf>,
    /// Also time this one module, which uses the aws provider
    #[arg(long)]
    module: Option<PathBuf>,
    /// A plugin folder with the aws provider, to time `terraform validate` on that module
    #[arg(long, requires = "module")]
    providers: Option<PathBuf>,
    /// Time this rlint instead of a fresh release build
    #[arg(long)]
    rlint: Option<PathBuf>,
    /// Leave out tflint's run over the repositories, which takes minutes
    #[arg(long)]
    quick: bool,
}

struct Bench {
    rlint: PathBuf,
    scratch: Scratch,
    /// The flag for a config with all 20 of tflint's own rules.
    all_rules: String,
}

pub fn run(args: Args) -> Result<()> {
    let scratch = Scratch::new()?;
    let config = scratch.write("", "all.hcl", inputs::ALL_RULES)?.join("all.hcl");
    let bench = Bench {
        rlint: crate::rlint_program(args.rlint)?,
        all_rules: format!("--config={}", config.display()),
        scratch,
    };
    println!("| Work | rlint | Compared with | | Result |\n|---|---|---|---|---|");
    bench.repositories(&args.folders, args.quick)?;
    bench.small_modules()?;
    if let Some(module) = &args.module {
        bench.real_module(module, args.providers.as_deref())?;
    }
    bench.editor(&inputs::largest_module(&args.folders)?)?;
    bench.growth(&args.folders)
}

impl Bench {
    fn recursive(&self, flags: &[&str], folders: &[PathBuf]) -> Result<Cost> {
        measure(&self.rlint, &[&["--recursive", JSON, &self.all_rules], flags].concat(), folders)
    }

    fn repositories(&self, folders: &[PathBuf], quick: bool) -> Result<()> {
        const PLAIN: &str = "The corpus, 20 rules";
        let floor =
            measure("rg".as_ref(), &["--no-ignore", "-c", "-g", "*.tf", "resource"], folders)?;
        let plain = self.recursive(&[], folders)?;
        if !quick {
            let tflint = tflint(&["--recursive", JSON, &self.all_rules], folders)?;
            faster(PLAIN, plain, "tflint", tflint);
            faster(
                "The corpus, 20 rules and three rulesets",
                self.recursive(&RULESETS, folders)?,
                "tflint, no ruleset",
                tflint,
            );
        }
        slower(PLAIN, plain, "ripgrep", floor);
        let strict = self.recursive(&[&RULESETS[..], &["--strict"]].concat(), folders)?;
        slower("The corpus, `--strict` and three rulesets", strict, "ripgrep", floor);
        let [two, one] =
            ["--max-workers=2", "--max-workers=1"].map(|flag| self.recursive(&[flag], folders));
        faster("The corpus, two threads", two?, "one thread", one?);
        Ok(())
    }

    fn small_modules(&self) -> Result<()> {
        let line = [self.scratch.write("line", "main.tf", "variable \"zone\" {}\n")?];
        faster(
            "A one-line module",
            measure(&self.rlint, &[JSON], &line)?,
            "tflint",
            tflint(&[JSON], &line)?,
        );
        let small = [self.scratch.write("small", "main.tf", inputs::SMALL_AWS_MODULE)?];
        let ours = measure(&self.rlint, &[JSON, AWS], &small)?;
        faster("A small module, aws ruleset", ours, "tflint, no ruleset", tflint(&[JSON], &small)?);
        Ok(())
    }

    fn real_module(&self, module: &Path, providers: Option<&Path>) -> Result<()> {
        // A copy, because `terraform init` writes.
        let mut copy = PathBuf::new();
        for file in terraform::Sources::default().module(module)?.files() {
            copy = self.scratch.write(
                "real",
                file.name().rsplit('/').next().unwrap_or_default(),
                file.text(),
            )?;
        }
        let folders = slice::from_ref(&copy);
        faster(
            "A real module, default rules",
            measure(&self.rlint, &[JSON], folders)?,
            "tflint",
            tflint(&[JSON], folders)?,
        );

        let Some(providers) = providers else {
            return Ok(());
        };
        let mut init = Command::new("terraform");
        init.args(["init", "-backend=false", "-plugin-dir"]).arg(providers.canonicalize()?);
        init.current_dir(&copy).env("CHECKPOINT_DISABLE", "1").stdout(Stdio::null());
        ensure!(init.status()?.success(), "terraform init failed");
        let ours = measure(&self.rlint, &[JSON, AWS, "--strict"], folders)?;
        let theirs = measure("terraform".as_ref(), &["validate"], folders)?;
        faster("That module, `--strict` and aws ruleset", ours, "`terraform validate`", theirs);
        Ok(())
    }

    fn editor(&self, module: &PathBuf) -> Result<()> {
        let time = editor::median_answer(&self.rlint, module, &[&self.all_rules])?;
        let theirs = tflint(&[JSON, &self.all_rules], slice::from_ref(module))?;
        faster(
            "An edit in the largest module, in an editor",
            Cost { time, memory: 0 },
            "tflint on that module",
            theirs,
        );
        Ok(())
    }

    fn growth(&self, folders: &[PathBuf]) -> Result<()> {
        let copies = |count| self.recursive(&[], &[self.scratch.copies(folders, count)?]);
        slower("Ten copies of the corpus", copies(10)?, "one copy", copies(1)?);
        let generated =
            |count| self.recursive(&[AWS, "--strict"], &[self.scratch.generated_module(count)?]);
        slower(
            "A module of 30,000 declarations",
            generated(10_000)?,
            "one of 3,000",
            generated(1_000)?,
        );
        Ok(())
    }
}

fn tflint(arguments: &[&str], folders: &[PathBuf]) -> Result<Cost> {
    measure("tflint".as_ref(), arguments, folders)
}

fn faster(work: &str, ours: Cost, peer: &str, theirs: Cost) {
    let ratio = theirs.time.div_duration_f64(ours.time);
    let decimals = usize::from(ratio < 10.0);
    println!("| {work} | {ours} | {peer} | {theirs} | {ratio:.decimals$} times as fast |");
}

fn slower(work: &str, ours: Cost, peer: &str, theirs: Cost) {
    let ratio = ours.time.div_duration_f64(theirs.time);
    println!("| {work} | {ours} | {peer} | {theirs} | {ratio:.1} times as long |");
}
