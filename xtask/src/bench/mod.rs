//! Times rlint beside its peers, in one run. docs/performance.md has the method.

mod editor;
mod inputs;
mod measure;
mod table;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::slice;

use anyhow::{Result, ensure};

use inputs::Scratch;
use measure::{Cost, Work, side_by_side};
use table::Ratio::{Memory, Speed, Time};
use table::Table;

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
    let mut table = Table::start();
    bench.repositories(&mut table, &args.folders, args.quick)?;
    bench.small_modules(&mut table)?;
    if let Some(module) = &args.module {
        bench.real_module(&mut table, module, args.providers.as_deref())?;
    }
    bench.editor(&mut table, &inputs::largest_module(&args.folders)?)?;
    bench.growth(&mut table, &args.folders)?;
    table.finish()
}

impl Bench {
    fn rlint<'a>(&'a self, flags: &[&'a str], folders: &'a [PathBuf]) -> Work<'a> {
        Work { program: &self.rlint, arguments: [&[JSON], flags].concat(), folders }
    }

    fn recursive<'a>(&'a self, flags: &[&'a str], folders: &'a [PathBuf]) -> Work<'a> {
        self.rlint(&[&["--recursive", &self.all_rules], flags].concat(), folders)
    }

    fn repositories(&self, table: &mut Table, folders: &[PathBuf], quick: bool) -> Result<()> {
        let [floor, plain, rulesets, strict, two, one] = side_by_side([
            peer("rg", &["--no-ignore", "-c", "-g", "*.tf", "resource"], folders),
            self.recursive(&[], folders),
            self.recursive(&RULESETS, folders),
            self.recursive(&[&RULESETS[..], &["--strict"]].concat(), folders),
            self.recursive(&["--max-workers=2"], folders),
            self.recursive(&["--max-workers=1"], folders),
        ])?;
        let (plain, floor) = (("The corpus, 20 rules", plain), ("ripgrep", floor));
        if !quick {
            let [tflint] =
                side_by_side([peer("tflint", &["--recursive", JSON, &self.all_rules], folders)])?;
            table.row(plain, ("tflint", tflint), Speed, Some(500.0));
            let rulesets = ("The corpus, 20 rules and three rulesets", rulesets);
            table.row(rulesets, ("tflint, no ruleset", tflint), Speed, None);
        }
        table.row(plain, floor, Time, Some(4.0));
        table.row(("The corpus, `--strict` and three rulesets", strict), floor, Time, Some(12.0));
        table.row(("The corpus, two threads", two), ("one thread", one), Speed, None);
        Ok(())
    }

    fn small_modules(&self, table: &mut Table) -> Result<()> {
        let line = [self.scratch.write("line", "main.tf", "variable \"zone\" {}\n")?];
        let [ours, theirs] =
            side_by_side([self.rlint(&[], &line), peer("tflint", &[JSON], &line)])?;
        table.row(("A one-line module", ours), ("tflint", theirs), Speed, Some(30.0));

        let small = [self.scratch.write("small", "main.tf", inputs::SMALL_AWS_MODULE)?];
        let [ours, theirs] =
            side_by_side([self.rlint(&[AWS], &small), peer("tflint", &[JSON], &small)])?;
        let ours = ("A small module, aws ruleset", ours);
        table.row(ours, ("tflint, no ruleset", theirs), Speed, Some(10.0));
        Ok(())
    }

    fn real_module(
        &self,
        table: &mut Table,
        module: &Path,
        providers: Option<&Path>,
    ) -> Result<()> {
        // A copy, because `terraform init` writes.
        let mut copy = PathBuf::new();
        for file in terraform::Sources::default().module(module)?.files() {
            let name = file.name().rsplit('/').next().unwrap_or_default();
            copy = self.scratch.write("real", name, file.text())?;
        }
        let folders = slice::from_ref(&copy);
        let [ours, theirs] =
            side_by_side([self.rlint(&[], folders), peer("tflint", &[JSON], folders)])?;
        table.row(("A real module, default rules", ours), ("tflint", theirs), Speed, Some(150.0));

        let Some(providers) = providers else {
            return Ok(());
        };
        let mut init = Command::new("terraform");
        init.args(["init", "-backend=false", "-plugin-dir"]).arg(providers.canonicalize()?);
        init.current_dir(&copy).env("CHECKPOINT_DISABLE", "1").stdout(Stdio::null());
        ensure!(init.status()?.success(), "terraform init failed");
        let [ours, theirs] = side_by_side([
            self.rlint(&[AWS, "--strict"], folders),
            peer("terraform", &["validate"], folders),
        ])?;
        let ours = ("That module, `--strict` and aws ruleset", ours);
        table.row(ours, ("`terraform validate`", theirs), Speed, None);
        Ok(())
    }

    fn editor(&self, table: &mut Table, module: &PathBuf) -> Result<()> {
        let time = editor::median_answer(&self.rlint, module, &[&self.all_rules])?;
        let [theirs] =
            side_by_side([peer("tflint", &[JSON, &self.all_rules], slice::from_ref(module))])?;
        let ours = ("An edit in the largest module, in an editor", Cost { time, memory: 0 });
        table.row(ours, ("tflint on that module", theirs), Speed, None);
        Ok(())
    }

    fn growth(&self, table: &mut Table, folders: &[PathBuf]) -> Result<()> {
        let (ten, one) = ([self.scratch.copies(folders, 10)?], [self.scratch.copies(folders, 1)?]);
        let [ten, one, two_threads, one_thread] = side_by_side([
            self.recursive(&[], &ten),
            self.recursive(&[], &one),
            self.recursive(&["--max-workers=2"], &one),
            self.recursive(&["--max-workers=1"], &one),
        ])?;
        let two_threads = ("One copy of the corpus in one run, two threads", two_threads);
        table.row(two_threads, ("one thread", one_thread), Speed, Some(1.7));
        for (ratio, target) in [(Time, 11.0), (Memory, 2.0)] {
            table.row(("Ten copies of the corpus", ten), ("one copy", one), ratio, Some(target));
        }

        let modules =
            [self.scratch.generated_module(10_000)?, self.scratch.generated_module(1_000)?];
        let works =
            modules.each_ref().map(|it| self.recursive(&[AWS, "--strict"], slice::from_ref(it)));
        let [large, small] = side_by_side(works)?;
        for ratio in [Time, Memory] {
            let large = ("A module of 30,000 declarations", large);
            table.row(large, ("one of 3,000", small), ratio, Some(12.0));
        }
        Ok(())
    }
}

fn peer<'a>(program: &'a str, arguments: &[&'a str], folders: &'a [PathBuf]) -> Work<'a> {
    Work { program: program.as_ref(), arguments: arguments.to_vec(), folders }
}
