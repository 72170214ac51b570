//! The limits of `docs/limits.md` that only the whole program shows.

use std::fs::File;

use crate::fix::ONLY_UNUSED;
use crate::repository::{ONLY_TYPED, Repository, UNTYPED};

#[test]
fn a_file_over_64_mib_is_refused() {
    for name in ["large.tf", "large.tf.json", "terraform.tfvars", "terragrunt.hcl"] {
        let repository = Repository::new(&[("main.tf", "")]);
        File::create(repository.path(name)).unwrap().set_len((64 << 20) + 1).unwrap();
        repository.lint(&["--strict"]).assert_error(&format!("{name}:1"), "limit of 64 MiB");
    }
}

#[test]
fn settings_may_have_4_mib() {
    for name in [".tflint.hcl", "rlint.toml"] {
        let full = "#".repeat(4 << 20);
        let repository = Repository::new(&[("main.tf", UNTYPED), (name, &full)]);
        assert_eq!(repository.lint(&[ONLY_TYPED]).places(), ["main.tf:1"]);
        repository.write(name, full + "\n");
        repository.lint(&[]).assert_error("", &format!("{name}: it is over the limit of 4 MiB"));
    }
}

#[test]
fn a_provider_schema_has_a_limit_and_an_encoding() {
    let repository = Repository::new(&[("main.tf", "")]);
    let lint = || repository.lint(&["--provider-schema=all.json"]);
    File::create(repository.path("all.json")).unwrap().set_len((256 << 20) + 1).unwrap();
    lint().assert_error("", "limit of 256 MiB");
    repository.write("all.json", b"\xff\xfe{\0}\0");
    lint().assert_error("", "UTF-16");
}

#[test]
fn labels_do_not_nest_an_option_without_end() {
    let config = format!("rule \"a\" {{\nenabled = true\nb {}{{}}\n}}", "c ".repeat(9));
    let repository = Repository::new(&[("main.tf", ""), (".tflint.hcl", &config)]);
    repository.lint(&[]).assert_error(".tflint.hcl:3", "8 labels");
}

#[test]
fn instances_past_the_first_1000_get_a_note() {
    for (count, index, is_noted) in
        [(1000, "count.index", false), (1001, "count.index", true), (1001, "0", false)]
    {
        let module = format!(
            "resource \"aws_instance\" \"a\" {{\ncount = {count}\ninstance_type = {index} < 0 ? null : \"t3.nano\"\n}}"
        );
        let repository = Repository::new(&[("main.tf", &module)]);
        let run = repository.run(&["--enable-plugin=aws", "--only=aws_instance_invalid_type"]);
        assert_eq!((run.status, &*run.stdout), (0, ""));
        assert_eq!(run.stderr.contains("first 1000 instances"), is_noted, "{}", run.stderr);
    }
}

#[test]
fn fixes_that_shorten_a_file_get_256_passes() {
    let fix_chain = |length| {
        let links = (1..length).map(|n| format!("a{n} = local.a{}\n", n - 1));
        let text = format!("locals {{\na0 = 1\n{}}}\n", links.collect::<String>());
        let repository = Repository::new(&[("main.tf", &text)]);
        let run = repository.lint(&[ONLY_UNUSED, "--fix"]);
        (run, text, repository.read("main.tf"))
    };
    let (_, _, after) = fix_chain(256);
    assert!(!after.contains("a0"), "{after}");
    let (run, before, after) = fix_chain(257);
    run.assert_error("", "256 passes");
    assert_eq!(after, before);
}

#[test]
fn a_unit_reads_256_files() {
    let repository = Repository::new(&[("main.tf", "")]);
    let reads = (0..300).map(|n| {
        repository.write(&format!("{n}.hcl"), "locals { a = 1 }");
        format!("a{n} = read_terragrunt_config(\"{n}.hcl\").locals.absent\n")
    });
    repository.write("terragrunt.hcl", format!("locals {{\n{}}}", reads.collect::<String>()));
    // Its own file is the first.
    assert_eq!(repository.lint(&["--only=terragrunt_undefined_reference"]).places().len(), 255);
}

#[cfg(target_os = "linux")]
#[test]
fn a_ruleset_runs_under_a_cap_on_memory() {
    use std::os::unix::process::CommandExt;

    use crate::repository::Run;

    let module = "resource \"aws_instance\" \"a\" { instance_type = \"t9.vast\" }";
    let repository = Repository::new(&[("main.tf", module)]);
    let capped = |resource| {
        let args = ["--enable-plugin=aws", "--only=aws_instance_invalid_type"];
        let mut command = repository.command(".", &args);
        let limit = libc::rlimit { rlim_cur: 2 << 30, rlim_max: 2 << 30 };
        // SAFETY: the child only makes a system call that is safe after a fork.
        unsafe {
            command.pre_exec(move || {
                libc::setrlimit(resource, &raw const limit);
                Ok(())
            });
        }
        Run::of(&mut command)
    };
    assert_eq!(capped(libc::RLIMIT_AS).status, 2);
    assert_eq!(capped(libc::RLIMIT_DATA).status, 2);
}

#[cfg(target_os = "linux")]
#[test]
fn a_run_goes_on_where_no_thread_can_start() {
    use std::os::unix::process::CommandExt;

    use crate::repository::Run;

    let unit = "inputs = { a = var.a }";
    let module = "resource \"aws_instance\" \"a\" { instance_type = \"t9.vast\" }";
    let repository = Repository::new(&[
        ("terragrunt.hcl", unit),
        ("a/terragrunt.hcl", unit),
        ("b/terragrunt.hcl", unit),
        ("b/main.tf", module),
    ]);
    let args = [".", "--strict", "--format=json", "--max-workers=4", "--enable-plugin=aws"];
    let huge_stacks = (1_u64 << 50).to_string();
    let run = Run::of(repository.command(".", &args).env("RUST_MIN_STACK", huge_stacks));
    assert_eq!(run.places(), repository.run(&args).places());

    // No worker's stack fits beside the first. A limit on processes would not bind root.
    let mut command = repository.command(".", &args[..4]);
    let limit = libc::rlimit { rlim_cur: 120 << 20, rlim_max: 120 << 20 };
    // SAFETY: the child only makes a system call that is safe after a fork.
    unsafe {
        command.pre_exec(move || {
            libc::setrlimit(libc::RLIMIT_DATA, &raw const limit);
            Ok(())
        });
    }
    assert_eq!(Run::of(&mut command).places(), repository.run(&args[..4]).places());
}
