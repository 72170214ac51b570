//! The inputs that show how the cost of planning grows.

use super::generate::{Files, each, file};

/// A module with a mistake for the name `last`, which shows that the inputs were followed.
fn service() -> (String, String) {
    let tasks = each(20, |n| {
        format!("resource \"terraform_data\" \"t{n}\" {{ input = \"${{upper(var.name)}}-{n}\" }}\n")
    });
    let size = "output \"size\" { value = [1][var.name == \"last\" ? 1 : 0] }\n";
    file("service/main.tf", format!("variable \"name\" {{ type = string }}\n{tasks}{size}"))
}

fn call(label: &str, source: &str, name: &str) -> String {
    format!("module \"{label}\" {{\n  source = \"{source}\"\n  name   = {name}\n}}\n")
}

fn name(number: usize, count: usize) -> String {
    if number + 1 == count { "\"last\"".into() } else { format!("\"n{number}\"") }
}

pub(super) fn environments(count: usize) -> Files {
    let root = format!("variable \"name\" {{}}\n{}", call("service", "./service", "var.name"));
    let values = (0..count)
        .map(|n| file(format!("envs/{n}.tfvars"), format!("name = {}\n", name(n, count))));
    [file("main.tf", root), service()].into_iter().chain(values).collect()
}

pub(super) fn calls(count: usize) -> Files {
    vec![
        file("main.tf", each(count, |n| call(&format!("m{n}"), "./service", &name(n, count)))),
        service(),
    ]
}

/// A chain of resources in which each instance reads one of the resource before.
pub(super) fn instances(count: usize) -> Files {
    let link = |n| {
        let input = format!("terraform_data.t{n}[count.index].input");
        format!(
            "resource \"terraform_data\" \"t{}\" {{\n  count = {count}\n  input = upper({input})\n}}\n",
            n + 1
        )
    };
    let first =
        format!("resource \"terraform_data\" \"t0\" {{\n  count = {count}\n  input = \"a\"\n}}\n");
    let past_the_end = format!("output \"o\" {{ value = terraform_data.t10[{count}].id }}\n");
    vec![file("main.tf", first + &each(10, link) + &past_the_end)]
}

/// Each level calls the next twice and reads both calls, and the last calls the service.
pub(super) fn diamond(depth: usize) -> Files {
    let level = |n: usize| {
        let next = if n + 2 == depth { "../service".into() } else { format!("../level{}", n + 1) };
        let calls = call("a", &next, "var.name") + &call("b", &next, "var.name");
        let output = "output \"size\" { value = module.a.size + module.b.size }\n";
        file(format!("level{n}/main.tf"), format!("variable \"name\" {{}}\n{calls}{output}"))
    };
    let root = file("main.tf", call("top", "./level0", "\"last\""));
    [root, service()].into_iter().chain((0..depth - 1).map(level)).collect()
}
