//! Input that would take unbounded time, memory or stack.

use rlint_terraform::Kind;
use rlint_terraform::value::ErrorKind;

use crate::Workspace;

/// Locals `v0` to `v{count}`, each made of the one before, which `step` calls `@`.
fn chain(first: &str, step: &str, count: usize) -> Workspace {
    let steps = (1..=count)
        .map(|n| format!("v{n} = {}\n", step.replace('@', &format!("local.v{}", n - 1))));
    Workspace::new(&format!("locals {{\nv0 = {first}\n{}}}", steps.collect::<String>()))
}

fn assert_refused(workspace: &Workspace, expression: &str) {
    workspace.load(|configuration| {
        let root = configuration.root();
        // `try` must not fall back: Terraform might have succeeded.
        let result = root.evaluate_text(&format!("try({expression}, 0)"));
        assert_eq!(
            result.map(|_| ()).map_err(|error| error.kind),
            Err(ErrorKind::Limit),
            "{expression}"
        );
        assert_eq!(root.evaluate_text("1 + 1"), Ok(2_i64.into()));
    });
}

#[test]
fn doubling_locals_are_refused() {
    assert_refused(&chain("\"ab\"", "\"${@}${@}\"", 60), "local.v60");
    assert_refused(&chain("1", "[@, @]", 60), "local.v60");
    assert_refused(&chain("3", "@ * @", 60), "local.v60");
}

#[test]
fn a_local_is_evaluated_once() {
    assert_eq!(chain("1", "@ + @", 60).show("local.v60"), (1_u64 << 60).to_string());
}

#[test]
fn deep_recursion_is_refused_before_the_stack_ends() {
    for step in [
        "@",
        "upper(@)",
        "[for x in [1] : @][0]",
        "true ? \"a${@}\" : null",
        "{ for x in [1] : x => @ }",
    ] {
        assert_refused(&chain("\"a\"", step, 2_000), "local.v2000");
    }
    assert_refused(&Workspace::new(""), &format!("{{}}{}", ".a".repeat(50_000)));
}

#[test]
fn a_long_chain_of_operators_is_not_deep() {
    assert_eq!(Workspace::new("").show(&format!("0{}", " + 1".repeat(20_000))), "20000");
}

#[test]
fn nested_loops_and_absurd_numbers_are_refused() {
    let workspace = Workspace::new("locals { n = range(1000) }");
    assert_refused(
        &workspace,
        "[for a in local.n : [for b in local.n : [for c in local.n : 1 if false]]]",
    );
    assert_refused(&workspace, "1e999999999");
    assert_refused(&workspace, "1e-4000 * 1e-4000");
}

#[test]
fn a_huge_count_gives_its_first_instances() {
    let values =
        Workspace::new("resource \"t\" \"r\" {\n count = 1e15\n v = count.index\n}").values();
    assert_eq!((values.len(), &*values[999]), (1_000, "999"));
}

#[test]
fn calls_that_multiply_are_cut_short() {
    let calls: String =
        (0..10).map(|n| format!("module \"m{n}\" {{ source = \"./m\" }}\n")).collect();
    let nested = |workspace: Workspace, depth| {
        workspace
            .file(&format!("{}main.tf", "m/".repeat(depth)), if depth < 9 { &calls } else { "" })
    };
    let workspace = (1..=9).fold(Workspace::new(&calls), nested);
    assert_eq!(workspace.load(|loaded| (loaded.errors().len(), loaded.notes().len())), (0, 1));
}

#[test]
fn once_a_root_module_has_done_all_its_work_only_small_values_are_known() {
    let main = "resource \"t\" \"r\" {\n count = 3\n v = count.index\n}";
    Workspace::new(main).load(|configuration| {
        let root = configuration.root();
        let block = &root.module().blocks(Kind::Resource)[0];
        assert_eq!(root.instances(block).len(), 3);
        assert_eq!(configuration.limits_met().count(), 0);

        let heavy = || root.evaluate_text("format(\"%16000000s\", \"\") == null");
        let known = (0..100).take_while(|_| heavy().is_ok()).count();
        assert!((8..=33).contains(&known), "{known}");
        assert!(configuration.limits_met().any(|note| note.contains("limit on work")));
        // What is left is less than 64 MiB, which instances use up.
        let mut counts = (0..10_000).map(|_| root.instances(block).len());
        assert!(counts.any(|count| count == 1));
        assert_eq!(root.evaluate_text("1 + 1"), Ok(2_i64.into()));
    });
}

#[test]
fn a_constant_may_work_in_proportion_to_its_length() {
    let given = |value: String| {
        let workspace = Workspace::new("variable \"a\" {}");
        workspace.file("terraform.tfvars", &format!("a = {value}")).show("length(var.a)")
    };
    let list = format!("[{}]", "1,".repeat(50));
    assert_eq!(given(format!("[{}]", "1,".repeat(100_000))), "100000");
    assert_eq!(given(format!("{}{list}{}", "[".repeat(200), "]".repeat(200))), "1");
    assert_eq!(given(format!("[for a in {list} : \"zone-${{a}}\"]")), "50");
    let cube = format!("[for a in {list} : [for b in {list} : [for c in {list} : 1]]]");
    assert_eq!(given(cube), "(unknown)");
}

#[cfg(unix)]
#[test]
fn a_cycle_through_links_is_followed_once() {
    let names = ["a", "b", "c"];
    let calls = names.map(|name| format!("module \"{name}\" {{ source = \"./{name}\" }}\n"));
    let workspace = Workspace::new(&calls.concat());
    for name in names {
        std::os::unix::fs::symlink(".", workspace.folder.path().join(name)).unwrap();
    }
    let counts = workspace.load(|loaded| (loaded.errors().len(), loaded.called_modules().len()));
    assert_eq!(counts, (1, 12));
}

#[test]
fn once_the_work_is_done_a_finding_is_traced_only_through_few_locals() {
    let links: String = (1..=100).map(|n| format!("v{n} = local.v{}\n", n - 1)).collect();
    let locals = format!("variable \"x\" {{}}\nlocals {{\nv0 = var.x\n{links}}}");
    let workspace = Workspace::new("module \"m\" {\n source = \"./m\"\n x = 1\n}");
    workspace.file("m/main.tf", &locals).load(|configuration| {
        let root = configuration.root();
        let called = root.any_called("m").unwrap();
        let trails = |name| called.trace(called.module().local(name).unwrap().value()).len();
        assert_eq!(trails("v100"), 1);

        while root.evaluate_text("format(\"%16000000s\", \"\") == null").is_ok() {}
        assert!((0..10_000).any(|_| trails("v100") == 0));
        assert_eq!(trails("v5"), 1);
    });
}
