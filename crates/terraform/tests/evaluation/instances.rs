//! Expansion, module calls, providers and trails.

use rlint_terraform::eval::{CallModules, Evaluator, Twins, display};
use rlint_terraform::{Block, Kind};

use crate::Workspace;

const CHILD: &str = "variable \"v\" {}\nresource \"t\" \"r\" { v = var.v }";

fn shown(place: &Evaluator, block: &Block) -> String {
    display(&place.evaluate(block.attribute("v").unwrap().value()))
}

impl Workspace {
    /// What `describe` says of each resource instance in each module instance.
    pub(crate) fn resources(
        &self,
        describe: impl for<'a> Fn(&Evaluator<'a>, &'a Block<'a>) -> Vec<String>,
    ) -> Vec<String> {
        let mut descriptions = Vec::new();
        self.load(|configuration| {
            configuration.root().walk(&mut |module| {
                for block in module.module().blocks(Kind::Resource) {
                    descriptions.extend(
                        module.instances(block).iter().flat_map(|place| describe(place, block)),
                    );
                }
            });
        });
        descriptions
    }

    /// The argument `v` of each resource instance.
    pub(crate) fn values(&self) -> Vec<String> {
        self.resources(|place, block| vec![shown(place, block)])
    }
}

#[test]
fn count_and_for_each_make_instances() {
    for (arguments, expected) in [
        ("count = \"2\"\nv = count.index", &["0", "1"][..]),
        ("count = 3\nv = 7", &["7"]),
        ("count = 0\nv = 7", &[]),
        ("count = -1\nv = 7", &[]),
        ("count = var.unset\nv = 7", &[]),
        (
            "for_each = { b = var.unset, a = 1 }\nv = [each.key, each.value]",
            &["[\"a\",1]", "(unknown)"],
        ),
        ("for_each = toset([\"x\"])\nv = each.key", &["\"x\""]),
        ("for_each = toset([\"x\", var.unset])\nv = 7", &[]),
        ("for_each = sensitive({ a = 1 })\nv = each.key", &["(sensitive)"]),
        ("v = 7\nlifecycle { enabled = false }", &[]),
    ] {
        let workspace = Workspace::new(&format!(
            "variable \"unset\" {{}}\nresource \"t\" \"r\" {{\n{arguments}\n}}"
        ));
        assert_eq!(workspace.values(), expected, "{arguments}");
    }
}

#[test]
fn dynamic_blocks_stand_among_the_written_ones() {
    let workspace = Workspace::new(
        r#"resource "t" "r" {
          count = 1
          dynamic "rule" {
            for_each = [5, 6]
            iterator = item
            content { v = item.value + item.key + count.index }
          }
          rule { v = 1 }
          dynamic "rule" {
            for_each = t.r.unknown
            content { v = 2 }
          }
        }"#,
    );
    let values = workspace.resources(|place, block| {
        assert!(place.nested_blocks(block, "rule").is_none());
        let mut rules: Vec<_> =
            block.nested_named("rule").filter_map(|it| place.expand(&it)).collect();
        rules.sort_by_key(|(rule, _)| rule.header().span);
        rules
            .iter()
            .flat_map(|(rule, places)| places.iter().map(|place| shown(place, rule)))
            .collect()
    });
    assert_eq!(values, ["5", "7", "1"]);
}

#[test]
fn each_instance_of_a_call_has_its_own_arguments_and_path() {
    let workspace = Workspace::new(
        "module \"a\" {\n source = \"./x/a\"\n count = 2\n v = count.index\n}",
    )
    .file(
        "x/a/main.tf",
        "variable \"v\" {}\nmodule \"b\" {\n source = \"..\\\\b\"\n v = var.v + 1\n}",
    )
    .file(
        "x/b/main.tf",
        "variable \"v\" { type = string }\nresource \"t\" \"r\" { v = [var.v, path.module] }",
    );
    assert_eq!(workspace.values(), [r#"["1","x/b"]"#, r#"["2","x/b"]"#]);
}

#[test]
fn the_options_decide_which_calls_are_followed() {
    let call = |name, source| {
        format!("module \"{name}\" {{\n source = \"{source}\"\n v = \"{name}\"\n}}\n")
    };
    let mut workspace = Workspace::new(
        &[call("near", "./m"), call("far", "a/b/c"), call("absent", "a/b/d")].concat(),
    )
    .file("m/main.tf", CHILD)
    .file(".terraform/modules/modules.json", r#"{"Modules": [{"Key": "far", "Dir": "m"}]}"#);
    assert_eq!(workspace.values(), ["\"near\""]);
    workspace.options.call_modules = CallModules::None;
    assert_eq!(workspace.values(), [""; 0]);
    workspace.options.call_modules = CallModules::All;
    assert_eq!(workspace.errors(), ["main.tf:9 Module not installed"]);
    workspace.options.call_modules = CallModules::Installed;
    workspace.options.ignored_modules.insert("./m".into());
    assert_eq!(workspace.values(), ["\"far\""]);
    assert_eq!(workspace.load(|loaded| (loaded.errors().len(), loaded.notes().len())), (0, 1));
}

#[test]
fn a_computed_source_is_followed_if_it_is_known() {
    let mut workspace = Workspace::new("variable \"name\" { const = true }\nmodule \"a\" {\n source = \"./${var.name}\"\n v = 1\n}").file("m/main.tf", CHILD);
    assert_eq!((workspace.values().len(), workspace.errors().len()), (0, 0));
    workspace.options.variables = vec!["name=m".into()];
    assert_eq!(workspace.values(), ["1"]);
}

#[test]
fn faults_in_calls_are_found_once_and_without_instances() {
    let workspace = Workspace::new("module \"a\" {\n source = \"./m\"\n count = 0\n}\nmodule \"b\" { source = \"./m\" }")
        .file("m/main.tf", "variable \"v\" { type = text }\nmodule \"c\" { source = \"./absent\" }\nmodule \"d\" { source = \"../\" }");
    assert_eq!(
        workspace.errors(),
        ["m/main.tf:1 Invalid type", "m/main.tf:2 Module not found", "m/main.tf:3 Module cycle"]
    );
}

#[test]
fn calls_nest_ten_deep() {
    let call = "module \"m\" { source = \"./m\" }";
    let workspace = (1..=11).fold(Workspace::new(call), |workspace, depth| {
        workspace.file(&format!("{}main.tf", "m/".repeat(depth)), call)
    });
    assert_eq!(
        workspace.errors(),
        [format!("{}main.tf:1 Modules nested too deeply", "m/".repeat(10))]
    );
}

#[test]
fn providers_are_passed_or_inherited() {
    let workspace = Workspace::new(
        r#"provider "t" { v = "default" }
        provider "t" {
          alias = "west"
          v     = local.west
        }
        locals { west = "west" }
        module "inherits" { source = "./m" }
        module "passes" {
          source    = "./m"
          providers = { t = t.west, t.west = t }
        }"#,
    )
    .file("m/main.tf", "provider \"t\" {}\nresource \"t_a\" \"r\" {}\nresource \"t_b\" \"r\" { provider = t.west }");
    let configured = workspace.resources(|place, block| {
        let provider = place.provider(block.provider().unwrap());
        vec![provider.map_or("none".into(), |(provider, place)| shown(&place, provider))]
    });
    assert_eq!(configured, ["\"default\"", "none", "\"west\"", "\"default\""]);
}

#[test]
fn trails_lead_through_locals_to_the_root_arguments() {
    let trails = |expression: &str| {
        let inner = "variable \"p\" {}\nvariable \"q\" {}\nvariable \"own\" { default = 0 }\n\
                     locals {\n node = { fixed = 1, given = var.q }\n again = [local.again, var.p]\n}";
        Workspace::new("module \"a\" {\n source = \"./a\"\n x = 10\n y = 20\n}")
            .file("a/main.tf", "variable \"x\" {}\nvariable \"y\" {}\nmodule \"b\" {\n source = \"./b\"\n p = var.x\n q = var.x + var.y\n}")
            .file("a/b/main.tf", &format!("{inner}\nresource \"t\" \"r\" {{ v = {expression} }}"))
            .resources(|place, block| {
                let trails = place.trace(block.attribute("v").unwrap().value());
                let written = |trail: &Vec<hcl::Location>| trail.iter().map(|at| &at.file.text()[at.span]).collect::<Vec<_>>().join(" > ");
                trails.iter().map(written).collect()
            })
    };
    assert_eq!(trails("var.p"), ["10 > var.x > var.p"]);
    assert_eq!(trails("local.again"), ["10 > var.x > local.again"]);
    assert_eq!(
        trails("local.node.given"),
        ["10 > var.x + var.y > local.node.given", "20 > var.x + var.y > local.node.given"]
    );
    assert_eq!(trails("[var.p, var.q]").len(), 2);
    assert_eq!(trails("[var.own, local.node.fixed]"), [""; 0]);
}

#[test]
fn twins_have_the_values_that_each_would_have_alone() {
    let call = |name, source| format!("module \"{name}\" {{ source = \"{source}\" }}\n");
    let calls = call("a", "../child") + &call("b", "../child");
    let workspace = Workspace::new(&(call("whole", "./whole") + &call("broken", "./broken")))
        .file("whole/main.tf", &calls)
        .file("broken/main.tf", &calls)
        .file("broken/other.tf", "locals {")
        .file("child/main.tf", &CHILD.replace("{}", "{ default = 1 }"));
    let mut seen = Vec::new();
    workspace.load(|configuration| {
        let mut twins = Twins::default();
        configuration.root().walk(&mut |module| {
            if let [resource] = module.module().blocks(Kind::Resource) {
                let has_twin = twins.get(module).is_some();
                seen.push(format!("{has_twin} {}", shown(module, resource)));
                twins.insert(module, ());
            }
        });
    });
    assert_eq!(seen, ["false 1", "true 1", "false (unknown)", "true (unknown)"]);
}
