//! The rows of the benchmark and their targets.

use std::slice;
use std::time::Duration;

use super::editor::Session;
use super::generate::Generated;
use super::inputs::Input;
use super::table::Bound;
use super::table::Ratio::{self, AddedTime, Memory, Speed, Time};
use super::work::{Program, Work};

/// Starts the name of each row whose input is built to be slow.
pub(super) const SLOW_INPUT: &str = "Slow input";

const JSON: &str = "--format=json";
const STRICT: &str = "--strict";
const SECURITY: &str = "--security";
const HOUSE_RULES: &str =
    concat!("--rules=", env!("CARGO_MANIFEST_DIR"), "/../examples/house-rules/*.hcl");
const AWS: &str = "--enable-plugin=aws";
const RULESETS: [&str; 3] = [AWS, "--enable-plugin=google", "--enable-plugin=azurerm"];
/// Only the preset `all` has this rule.
const RULE_OF_ALL: &str = "terraform_standard_module_structure";

/// A fault each for a ruleset, a provider's schema and a security rule.
const FAULTY_DATABASE: &str = r#"
resource "aws_db_instance" "benchmark" {
  engine            = "postgres"
  instance_class    = "db.t3.mirco"
  storage_encrypted = false
  no_such_argument  = true
}
"#;

pub(super) enum Row {
    /// One work beside another, with a bound on their ratio if it has a target.
    Compared([Work; 2], Ratio, Option<f64>),
    /// A work that must end within a fixed time or memory.
    Bounded(Work, Bound),
}

impl Row {
    /// The first names the row.
    pub(super) fn works(&self) -> &[Work] {
        match self {
            Self::Compared(works, ..) => works,
            Self::Bounded(work, _) => slice::from_ref(work),
        }
    }
}

fn compared(ours: &Work, theirs: &Work, ratio: Ratio, target: Option<f64>) -> Row {
    Row::Compared([ours.clone(), theirs.clone()], ratio, target)
}

fn rlint(name: &str, flags: &[&str], input: Input) -> Work {
    Work::new(name, Program::Rlint, &[&[JSON], flags].concat(), input)
}

fn tflint(name: &str, flags: &[&str], input: Input) -> Work {
    Work::new(name, Program::Peer("tflint"), &[&[JSON], flags].concat(), input)
}

fn ripgrep(input: Input) -> Work {
    let search = ["--no-ignore", "-c", "-g", "*.tf", "resource"];
    Work::new("ripgrep", Program::Peer("rg"), &search, input)
}

pub(super) struct Rows<'a> {
    /// The flag for a config with all 20 of tflint's own rules.
    pub(super) all_rules: &'a str,
    /// The flag for a config that also has the rules which no flag turns on.
    pub(super) every_rule: &'a str,
    /// What the sizes of the generated inputs are divided by.
    pub(super) shrink: usize,
}

impl Rows<'_> {
    /// The works of a group take turns with each other.
    pub(super) fn groups(&self) -> Vec<Vec<Row>> {
        let mut groups = vec![self.whole_corpus(), vec![self.largest_repository()]];
        groups.extend(self.same_calls().map(|row| vec![row]));
        groups.extend([self.editor_with_every_rule(), self.corpus()]);
        groups.push(vec![security()]);
        groups.extend(single_modules().map(|row| vec![row]));
        groups.extend([vec![self.editor()], self.copies(), self.declarations()]);
        groups.extend(self.only_new());
        groups.extend(self.house_rules().map(|row| vec![row]));
        groups.extend(self.large_roots().map(|row| vec![row]));
        groups.extend(self.slow_inputs().map(|work| vec![Row::Bounded(work, Bound::SlowInput)]));
        groups.extend(self.growing_inputs());
        groups.extend(self.plans());
        groups
    }

    fn recursive(&self, name: &str, flags: &[&str], input: Input) -> Work {
        rlint(name, &[&["--recursive", self.all_rules], flags].concat(), input).with_all_findings()
    }

    fn size(&self, full: usize) -> usize {
        full.div_ceil(self.shrink)
    }

    fn whole_corpus(&self) -> Vec<Row> {
        let work = |rules: &str, flags: &[&str]| {
            let name = format!("The whole corpus in one run, {rules}");
            self.recursive(&name, flags, Input::WholeCorpus).expecting(RULE_OF_ALL)
        };
        let flags = [&RULESETS[..], &[STRICT, SECURITY]].concat();
        let strict = work("`--strict --security` and three rulesets", &flags)
            .expecting("azurerm_deprecated_argument")
            .expecting("security_azurerm_open_admin_port")
            .expecting("azurerm_resources_missing_prevent_destroy");
        let ripgrep = ripgrep(Input::WholeCorpus).expecting("main.tf:");
        vec![
            compared(&work("20 rules", &[]), &ripgrep, Time, Some(2.5)),
            compared(&strict, &ripgrep, Time, Some(10.0)),
            Row::Bounded(strict, Bound::Mebibytes(100)),
        ]
    }

    fn largest_repository(&self) -> Row {
        let input = Input::Repository("modernisation-platform");
        let ours = self.recursive("modernisation-platform, 20 rules", &[], input);
        let theirs = tflint("tflint", &["--recursive", self.all_rules], input).alone();
        compared(&ours.expecting(RULE_OF_ALL), &theirs.expecting(RULE_OF_ALL), Speed, Some(1000.0))
    }

    /// The findings are counted and not written, which shows that every call has its own.
    fn same_calls(&self) -> [Row; 2] {
        [
            ("aws ruleset", &[AWS][..], "aws_vpc_invalid_instance_tenancy"),
            ("`--strict` and aws ruleset", &[AWS, STRICT], "aws_invalid_network"),
        ]
        .map(|(rules, flags, rule)| {
            let work = |name: &str, count| {
                rlint(name, &[flags, &["--statistics"]].concat(), Input::CalledModule(count))
                    .expecting(&format!(r#""{rule}","count":{count},"#))
            };
            let count = self.size(2000);
            let name = format!("{} calls with the same arguments, {rules}", with_commas(count));
            compared(&work(&name, count), &work("one call", 1), Time, Some(2.0))
        })
    }

    fn editor_with_every_rule(&self) -> Vec<Row> {
        let flags = [&RULESETS[..], &[self.every_rule, STRICT, SECURITY]].concat();
        let row = |(ending, asks_for_actions)| {
            let name = format!("An edit in the largest module, every rule on{ending}");
            let session = Session { added_text: FAULTY_DATABASE, asks_for_actions };
            let work =
                Work::new(&name, Program::LanguageServer(session), &flags, Input::LargestModule)
                    .expecting("aws_db_instance_invalid_type")
                    .expecting("aws_unknown_argument")
                    .expecting("security_aws_unencrypted_database");
            Row::Bounded(work, Bound::Time(Duration::from_millis(50)))
        };
        [("", false), (", then a code action", true)].map(row).into()
    }

    fn corpus(&self) -> Vec<Row> {
        let work = |name, flags: &[&str]| self.recursive(name, flags, Input::Corpus);
        let plain = work("The corpus, 20 rules", &[]);
        let rulesets = work("The corpus, 20 rules and three rulesets", &RULESETS);
        let strict_flags = [&RULESETS[..], &[STRICT]].concat();
        let strict = work("The corpus, `--strict` and three rulesets", &strict_flags);
        let disabled = Vec::from_iter(apply_rules().map(|rule| format!("--disable-rule={rule}")));
        let flags =
            Vec::from_iter(strict_flags.into_iter().chain(disabled.iter().map(String::as_str)));
        let without_apply =
            self.recursive("the same without the rules about `apply`", &flags, Input::Corpus);
        let two_threads = work("The corpus, two threads", &["--max-workers=2"]);
        let tflint = tflint("tflint", &["--recursive", self.all_rules], Input::Corpus).alone();
        let ripgrep = ripgrep(Input::Corpus);
        vec![
            compared(&plain, &tflint, Speed, Some(500.0)),
            compared(&rulesets, &tflint.named("tflint, no ruleset"), Speed, None),
            compared(&plain, &ripgrep, Time, Some(4.0)),
            compared(&strict, &ripgrep, Time, Some(12.0)),
            compared(&strict, &without_apply, Time, Some(1.2)),
            compared(&two_threads, &work("one thread", &["--max-workers=1"]), Speed, None),
        ]
    }

    fn editor(&self) -> Row {
        let (flags, input) = ([self.all_rules], Input::LargestModule);
        let name = "An edit in the largest module, in an editor";
        let edit = Work::new(name, Program::LanguageServer(Session::default()), &flags, input);
        compared(&edit, &tflint("tflint on that module", &flags, input).alone(), Speed, None)
    }

    fn copies(&self) -> Vec<Row> {
        let one_copy = |name, flags: &[&str]| self.recursive(name, flags, Input::Copies(1));
        let two_threads =
            one_copy("One copy of the corpus in one run, two threads", &["--max-workers=2"]);
        let ten = self.recursive("Ten copies of the corpus", &[], Input::Copies(10));
        let one = one_copy("one copy", &[]);
        vec![
            compared(&two_threads, &one_copy("one thread", &["--max-workers=1"]), Speed, Some(1.7)),
            compared(&ten, &one, Time, Some(11.0)),
            compared(&ten, &one, Memory, Some(2.0)),
        ]
    }

    fn declarations(&self) -> Vec<Row> {
        let work = |name: &str, count| {
            let name = format!("{name} {} declarations", with_commas(3 * count));
            self.recursive(&name, &[AWS, STRICT], Input::Generated(Generated::Declarations, count))
        };
        let count = self.size(1000);
        let (large, small) = (work("A module of", 10 * count), work("one of", count));
        [Time, Memory].map(|ratio| compared(&large, &small, ratio, Some(12.0))).into()
    }

    fn only_new(&self) -> Vec<Vec<Row>> {
        let since = |name: &str, flags: &[&str], step| {
            let work = |name, more: &[&str]| {
                rlint(name, &[&[".", self.all_rules], flags, more].concat(), Input::Committed(step))
            };
            let name = format!("Only what is new: `--new-since`, {name}");
            let ours = work(&name, &["--new-since=HEAD"]).expecting(r#"{"issues":[],"errors":[]}"#);
            vec![compared(&ours, &work("a plain run", &[]), Time, Some(2.5))]
        };
        let size = self.size(100_000);
        // Neither run writes its findings, which would favour the one that has none left.
        let work = |name: &str, more: &[&str]| {
            let flags = [".", "--only=terraform_typed_variables", "--statistics"];
            rlint(name, &[&flags, more].concat(), Input::Generated(Generated::KnownFindings, size))
        };
        let name = format!("Only what is new: a baseline of {} entries", with_commas(size));
        let known = work(&name, &["--baseline=known.json"]).expecting(r#""rules":[]"#);
        vec![
            since("one file in 20 changed", &[], 20),
            since("every file changed", &[], 1),
            since("`--strict`, one file in 20 changed", &[STRICT], 20),
            vec![compared(&known, &work("no baseline", &[]), AddedTime, Some(200.0))],
        ]
    }

    fn plans(&self) -> Vec<Vec<Row>> {
        let work = |name: &str, input, size: usize, flags: &[&str]| {
            let name = name.replace('N', &with_commas(size));
            rlint(&name, &[&[STRICT], flags].concat(), Input::Generated(input, size))
                .expecting("terraform_invalid_expression")
        };
        let tenfold = |name, input, flags| {
            let size = self.size(100);
            let (large, small) =
                (work(name, input, 10 * size, flags), work("a tenth of that", input, size, flags));
            vec![compared(&large, &small, Time, Some(12.0))]
        };
        let diamond = format!("{SLOW_INPUT}: a diamond of calls N deep");
        vec![
            tenfold(
                "A plan in N environments",
                Generated::Environments,
                &["--environments=envs/*"][..],
            ),
            tenfold("A plan with N calls", Generated::Calls, &[]),
            tenfold("A plan with N instances of each resource", Generated::Instances, &[]),
            vec![Row::Bounded(work(&diamond, Generated::Diamond, 9, &[]), Bound::SlowInput)],
        ]
    }

    fn house_rules(&self) -> [Row; 2] {
        let corpus = |name, flags: &[&str]| {
            rlint(name, &[&[".", STRICT], flags].concat(), Input::Corpus).with_all_findings()
        };
        let with_rules =
            corpus("House rules: the examples and `--strict`, on the corpus", &[HOUSE_RULES]);
        let resources = |name: &str, count| {
            let flags = [
                HOUSE_RULES,
                "--only=acme_bucket_versioning",
                "--only=acme_flow_logs",
                "--only=acme_private_machines",
            ];
            let name = format!("{name} {} resources", with_commas(count));
            rlint(&name, &flags, Input::Generated(Generated::Companions, count))
                .expecting("acme_bucket_versioning")
        };
        let count = self.size(500);
        let (large, small) =
            (resources("House rules: a root of", 10 * count), resources("one of", count));
        [
            compared(&with_rules, &corpus("`--strict` alone", &[]), Time, Some(1.25)),
            compared(&large, &small, Time, Some(12.0)),
        ]
    }

    fn large_roots(&self) -> [Row; 2] {
        [
            ("subnets", Generated::Subnets, "google_invalid_network"),
            ("names", Generated::Names, "aws_duplicate_name"),
        ]
        .map(|(things, input, rule)| {
            let work = |start: &str, count| {
                let name = format!("{start} {} {things}", with_commas(count));
                rlint(&name, &[STRICT], Input::Generated(input, count)).expecting(rule)
            };
            let count = self.size(500).max(2);
            compared(&work("A root of", 10 * count), &work("one of", count), Time, Some(12.0))
        })
    }

    /// `N` in the name stands for the size.
    fn slow_input(&self, name: &str, input: Generated, size: usize, flags: &[&str]) -> Work {
        let size = self.size(size);
        let name = format!("{SLOW_INPUT}: {}", name.replace('N', &with_commas(size)));
        Work::new(&name, Program::Rlint, flags, Input::Generated(input, size))
    }

    fn slow_inputs(&self) -> [Work; 7] {
        let strict = |name, input, size| self.slow_input(name, input, size, &[JSON, STRICT]);
        let question = "a plugin's regex on N letters";
        let line = "a line of N bytes in the terminal report";
        [
            strict("a regex of N case-folded classes", Generated::FoldedClasses, 2000),
            strict("N different regexes", Generated::ManyPatterns, 100_000),
            strict("a regex of N optional groups", Generated::OptionalGroups, 3000),
            strict("`regexall` that rescans N letters", Generated::Rescans, 200_000),
            self.slow_input(question, Generated::PluginPattern, 1_000_000, &[JSON]),
            strict("N calls that each lack N variables", Generated::MissingVariables, 4000)
                .expecting("terraform_module_arguments"),
            self.slow_input(line, Generated::LongLine, 1 << 20, &[])
                .expecting("terraform_deprecated_interpolation"),
        ]
    }

    /// Inputs on which a naive linter takes time with the square of their size.
    fn growing_inputs(&self) -> [Vec<Row>; 4] {
        [
            (
                "N units that read one table",
                Generated::SharedTable,
                1000,
                "terragrunt_missing_path",
            ),
            (
                "N passwords under N `.gitignore` patterns",
                Generated::IgnorePatterns,
                400,
                "terraform_hardcoded_secret",
            ),
            (
                "N calls that pass a map of N objects",
                Generated::SharedMap,
                1000,
                "terraform_variable_validation",
            ),
            (
                "N modules with a scope and an exclude each",
                Generated::Scopes,
                2000,
                "terraform_documented_variables",
            ),
        ]
        .map(|(name, input, size, rule)| {
            let work =
                |size| self.slow_input(name, input, size, &[".", JSON, STRICT]).expecting(rule);
            let (small, large) = (work(size), work(4 * size));
            let quarter = small.named("a quarter of that");
            vec![Row::Bounded(small, Bound::SlowInput), compared(&large, &quarter, Time, Some(5.0))]
        })
    }
}

/// Trivy has no flag against downloading modules, so it gets no network.
fn security() -> Row {
    let scan = "--net --map-root-user trivy config --quiet --skip-check-update --skip-version-check \
                --disable-telemetry --misconfig-scanners=terraform --timeout=15m --format=json .";
    let scan = Vec::from_iter(scan.split(' '));
    let trivy = Work::new("trivy", Program::Peer("unshare"), &scan, Input::Corpus).alone();
    let ours = rlint("The corpus, `--security`", &[SECURITY, "."], Input::Corpus);
    compared(&ours.with_all_findings(), &trivy.expecting("SchemaVersion"), Speed, Some(50.0))
}

fn apply_rules() -> impl Iterator<Item = String> {
    let of_each = [
        "conflicting_resources",
        "duplicate_name",
        "invalid_combination",
        "invalid_network",
        "mismatched_reference",
    ];
    let of_cloud = move |cloud| of_each.map(|rule| format!("{cloud}_{rule}"));
    let of_aws = ["aws_invalid_policy", "aws_unknown_policy_action"].map(String::from);
    ["aws", "azurerm", "google"].into_iter().flat_map(of_cloud).chain(of_aws)
}

fn single_modules() -> [Row; 4] {
    let line = Input::Generated(Generated::OneLine, 1);
    let small = Input::Generated(Generated::SmallAwsModule, 1);
    let (real, initialized) = (Input::Module, Input::InitializedModule);
    let validate =
        Work::new("`terraform validate`", Program::Peer("terraform"), &["validate"], initialized);
    [
        (rlint("A one-line module", &[], line), tflint("tflint", &[], line), Some(20.0)),
        (
            rlint("A small module, aws ruleset", &[AWS], small),
            tflint("tflint, no ruleset", &[], small),
            Some(10.0),
        ),
        (
            rlint("A real module, default rules", &[], real),
            tflint("tflint", &[], real),
            Some(150.0),
        ),
        (
            rlint("That module, `--strict` and aws ruleset", &[AWS, STRICT], real),
            validate,
            Some(100.0),
        ),
    ]
    .map(|(ours, theirs, target)| Row::Compared([ours, theirs], Speed, target))
}

fn with_commas(number: usize) -> String {
    if number < 1000 {
        return number.to_string();
    }
    format!("{},{:03}", with_commas(number / 1000), number % 1000)
}
