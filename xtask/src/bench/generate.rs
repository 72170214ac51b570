//! The repositories that the benchmark writes for itself.

use super::plans;

/// A class that takes long to fold, as it is written in an HCL string.
const FOLDED_CLASS: &str = r"(?i)[\\x{0}-\\x{10FFFF}]";

const SMALL_AWS_MODULE: &str = r#"
variable "size" { default = "t3.mirco" }
resource "aws_instance" "web" { instance_type = var.size }
"#;

const PLUGIN_PATTERN_CONFIG: &str = r#"
plugin "aws" { enabled = true }
rule "aws_s3_bucket_name" {
  enabled = true
  regex   = "(a|b)*a(a|b){999}(a|b){999}(a|b){999}c"
}
"#;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Generated {
    OneLine,
    SmallAwsModule,
    Declarations,
    FoldedClasses,
    ManyPatterns,
    OptionalGroups,
    Rescans,
    PluginPattern,
    MissingVariables,
    LongLine,
    SharedTable,
    IgnorePatterns,
    SharedMap,
    Scopes,
    KnownFindings,
    Environments,
    Calls,
    Instances,
    Diamond,
    Companions,
    Subnets,
    Names,
}

/// Paths and their texts.
pub(super) type Files = Vec<(String, String)>;

impl Generated {
    pub(super) fn files(self, size: usize) -> Files {
        let letters = || "a".repeat(size);
        match self {
            Self::OneLine => module("variable \"zone\" {}\n"),
            Self::SmallAwsModule => module(SMALL_AWS_MODULE),
            Self::Declarations => declarations(size),
            Self::FoldedClasses => {
                output(&format!(r#"regex("{}", "a")"#, format!("{FOLDED_CLASS}?").repeat(size)))
            }
            // `range` gives at most 1,024 numbers.
            Self::ManyPatterns => output(&format!(
                r#"[for a in range({}) : [for b in range(100) : regexall("{FOLDED_CLASS}${{a}}x${{b}}", "a")]]"#,
                size.div_ceil(100)
            )),
            Self::OptionalGroups => {
                output(&format!(r#"regex("{}", "{}")"#, "(a?)".repeat(size), letters()))
            }
            Self::Rescans => output(&format!(r#"regexall("a*b|a", "{}")"#, letters())),
            Self::PluginPattern => plugin_pattern(size),
            Self::MissingVariables => vec![
                file(
                    "main.tf",
                    each(size, |n| format!("module \"m{n}\" {{ source = \"./m\" }}\n")),
                ),
                file("m/main.tf", each(size, |n| format!("variable \"v{n}\" {{}}\n"))),
            ],
            Self::LongLine => {
                let element = r#""${a}","#;
                output(&format!("[{}]", element.repeat(size.div_ceil(element.len()))))
            }
            Self::SharedTable => shared_table(size),
            Self::IgnorePatterns => ignore_patterns(size),
            Self::SharedMap => shared_map(size),
            Self::Scopes => scopes(size),
            Self::KnownFindings => known_findings(size),
            Self::Environments => plans::environments(size),
            Self::Calls => plans::calls(size),
            Self::Instances => plans::instances(size),
            Self::Diamond => plans::diamond(size),
            Self::Companions => companions(size),
            Self::Subnets => subnets(size),
            Self::Names => names(size),
        }
    }
}

pub(super) fn file(path: impl Into<String>, text: impl Into<String>) -> (String, String) {
    (path.into(), text.into())
}

fn module(text: &str) -> Files {
    vec![file("main.tf", text)]
}

fn output(expression: &str) -> Files {
    module(&format!("output \"o\" {{ value = {expression} }}\n"))
}

pub(super) fn each(count: usize, text: impl Fn(usize) -> String) -> String {
    (0..count).map(text).collect()
}

/// Variables, locals and resources, each with a finding, and a line with as many findings.
fn declarations(count: usize) -> Files {
    let declarations = each(count, |n| {
        format!(
            "variable \"v{n}\" {{ default = \"t3.size{n}\" }}\n\
             locals {{ l{n} = \"${{var.v{n}}}\" }}\n\
             resource \"aws_instance\" \"R{n}\" {{ instance_type = local.l{n} }}\n"
        )
    });
    let line = each(count, |n| format!("\"é${{aws_instance.R{n}.ipv6_addresses.0}}\", "));
    module(&format!("{declarations}output \"all\" {{ value = [{line}] }}\n"))
}

/// The aws ruleset asks rlint whether the bucket's name matches the option.
fn plugin_pattern(length: usize) -> Files {
    let mut random = fastrand::Rng::with_seed(1);
    let name: String = (0..length).map(|_| if random.bool() { 'a' } else { 'b' }).collect();
    vec![
        file(".tflint.hcl", PLUGIN_PATTERN_CONFIG),
        file("main.tf", format!("resource \"aws_s3_bucket\" \"b\" {{ bucket = \"{name}\" }}\n")),
    ]
}

/// Modules of 100 variables without a type, and a baseline that lists them all.
fn known_findings(size: usize) -> Files {
    let variables = each(100, |n| format!("variable \"setting_{n}\" {{}}\n"));
    let paths: Vec<_> =
        (0..size.div_ceil(100)).map(|n| format!("envs/m{n}/variables.tf")).collect();
    // One text, since Linux adds this task's peak memory to that of each program it starts.
    let mut baseline = String::from(r#"{"version":1,"entries":["#);
    for (index, path) in paths.iter().flat_map(|path| [path; 100]).enumerate() {
        let block = format!("var.setting_{}", index % 100);
        let entry =
            serde_json::json!({"path": path, "rule": "terraform_typed_variables", "block": block});
        if index > 0 {
            baseline.push(',');
        }
        baseline.push_str(&entry.to_string());
    }
    baseline.push_str("]}");
    let modules = paths.into_iter().map(|path| (path, variables.clone()));
    modules.chain([("known.json".into(), baseline)]).collect()
}

/// The last row names an absent module, which shows that the table was read.
fn shared_table(count: usize) -> Files {
    let rows = each(count, |n| {
        let module = if n + 1 == count { "absent" } else { "app" };
        format!("    u{n} = {{ module = \"{module}\", name = \"unit-{n}\", size = {n} }}\n")
    });
    let mut files = vec![
        file("table.hcl", format!("locals {{\n  rows = {{\n{rows}  }}\n}}\n")),
        file("app/main.tf", "variable \"name\" {}\n"),
    ];
    files.extend((0..count).map(|n| {
        let unit = format!(
            r#"locals {{
  table = read_terragrunt_config(find_in_parent_folders("table.hcl"))
  row   = local.table.locals.rows["u{n}"]
}}
terraform {{ source = "../../${{local.row.module}}" }}
inputs = {{ name = local.row.name }}
"#
        );
        file(format!("units/u{n}/terragrunt.hcl"), unit)
    }));
    files
}

fn ignore_patterns(count: usize) -> Files {
    let mut files = vec![file(".gitignore", each(count, |n| format!("**/x{n}*/*.y\n")))];
    let text = "resource \"shop_database\" \"main\" { password = \"q7Lm2xVr9TzK4bWn\" }\n";
    files.extend((0..count).map(|n| file(format!("m{n}/main.tf"), text)));
    files
}

/// One more call passes a wrong value, which shows that the arguments are checked.
fn shared_map(count: usize) -> Files {
    let rows = each(count, |n| format!("    k{n} = {{ name = \"n{n}\", size = {n} }}\n"));
    let call = |name: &str, value: &str| {
        format!("module \"{name}\" {{\n  source = \"./m\"\n  rows   = {value}\n}}\n")
    };
    let calls = call("wrong", "1") + &each(count, |n| call(&format!("m{n}"), "local.rows"));
    let variable = "variable \"rows\" { type = map(object({ name = string, size = number })) }\n";
    vec![
        file("main.tf", format!("locals {{\n  rows = {{\n{rows}  }}\n}}\n{calls}")),
        file("m/main.tf", variable),
    ]
}

/// The scopes' config turns on a rule that is off by default.
fn scopes(count: usize) -> Files {
    let excludes = each(count, |n| format!("  \"m{n}/**/*.gen.tf\",\n"));
    let scopes =
        each(count, |n| format!("[[scope]]\npaths = [\"m{n}/**\"]\nconfig = \"lint.hcl\"\n"));
    let mut files = vec![
        file("rlint.toml", format!("exclude = [\n{excludes}]\n{scopes}")),
        file("lint.hcl", "rule \"terraform_documented_variables\" { enabled = true }\n"),
    ];
    files.extend((0..count).map(|n| file(format!("m{n}/main.tf"), "variable \"zone\" {}\n")));
    files
}

/// A root of `count` resources, for house rules that ask for `referrers`, `origin` and `instances`.
/// One more bucket lacks its companion, which shows that the answers are known.
fn companions(count: usize) -> Files {
    let groups = each(count.div_ceil(6), |n| {
        format!(
            r#"resource "aws_s3_bucket" "r{n}" {{ bucket = "acme-{n}" }}
resource "aws_s3_bucket_versioning" "r{n}" {{
  bucket = aws_s3_bucket.r{n}.id
  versioning_configuration {{ status = "Enabled" }}
}}
resource "aws_vpc" "r{n}" {{}}
resource "aws_flow_log" "r{n}" {{ vpc_id = aws_vpc.r{n}.id }}
resource "aws_subnet" "r{n}" {{ vpc_id = aws_vpc.r{n}.id }}
resource "aws_instance" "r{n}" {{ subnet_id = aws_subnet.r{n}.id }}
"#
        )
    });
    module(&format!("resource \"aws_s3_bucket\" \"alone\" {{}}\nprovider \"aws\" {{}}\n{groups}"))
}

/// The last has the range of the first, which shows that they are compared.
fn subnets(count: usize) -> Files {
    let subnets = each(count, |n| {
        format!(
            "resource \"google_compute_subnetwork\" \"s{n}\" {{\n  name          = \"s{n}\"\n  \
             network       = google_compute_network.main.id\n  \
             ip_cidr_range = cidrsubnet(\"10.0.0.0/8\", 16, {})\n}}\n",
            if n + 1 == count { 0 } else { n }
        )
    });
    module(&format!(
        "resource \"google_compute_network\" \"main\" {{ name = \"main\" }}\n{subnets}"
    ))
}

/// The last has the name of the first.
fn names(count: usize) -> Files {
    module(&each(count, |n| {
        let name = if n + 1 == count { 0 } else { n };
        format!("resource \"aws_iam_user\" \"u{n}\" {{ name = \"user-{name}\" }}\n")
    }))
}

/// Calls of terraform-aws-vpc, in `vpc`, with the same arguments. The tenancy does not exist and
/// one subnet is outside the network, which shows that each call is checked and planned.
pub(super) fn vpc_calls(count: usize) -> Files {
    module(&each(count, |n| {
        format!(
            r#"module "m{n}" {{
  source             = "./vpc"
  name               = "main"
  cidr               = "10.0.0.0/16"
  azs                = ["eu-west-1a", "eu-west-1b"]
  private_subnets    = ["10.0.1.0/24", "10.0.2.0/24"]
  public_subnets     = ["10.0.101.0/24", "10.1.102.0/24"]
  enable_nat_gateway = true
  instance_tenancy   = "shared"
}}
"#
        )
    }))
}
