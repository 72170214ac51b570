//! `--new-since`.

use super::history::History;
use super::{NONE, untyped};
use crate::repository::{ONLY_TYPED, Repository, UNTYPED};

const SINCE_HEAD: &str = "--new-since=HEAD";
/// The later of the two commits in `packed`, which `git repack` wrote.
const PACKED_COMMIT: &str = "26a14f143056b374ef64704cfdaa0c13a92fdd58";

#[track_caller]
fn new_untyped(repository: &Repository) -> Vec<String> {
    repository.lint_all(&[ONLY_TYPED], SINCE_HEAD).places()
}

#[test]
fn a_change_to_a_module_shows_in_its_callers_and_nothing_is_written() {
    let call = "module \"q\" {\nsource = \"../queue\"\nname = 1\ncolour = 1\n}";
    let repository = Repository::new(&[("queue/main.tf", &untyped("name")), ("dev/main.tf", call)]);
    History::start(&repository, ".");
    let index = std::fs::read(repository.path(".git/index")).unwrap();
    let only = "--only=terraform_module_arguments";
    let run = repository.run(&[".", only, SINCE_HEAD]);
    assert_eq!((run.status, &*run.stdout), (0, "No new findings; 1 finding already in HEAD.\n"));

    repository.write("queue/main.tf", untyped("queue_title"));
    assert_eq!(
        repository.lint_all(&[only], SINCE_HEAD).places(),
        ["dev/main.tf:1", "dev/main.tf:3"]
    );
    assert_eq!(repository.lint_in("dev", &[only, SINCE_HEAD]).places(), ["main.tf:1", "main.tf:3"]);
    assert_eq!(std::fs::read(repository.path(".git/index")).unwrap(), index);
}

#[test]
fn the_merge_base_counts_and_not_the_tip() {
    let repository = Repository::new(&[("main.tf", &untyped("old"))]);
    let history = History::start(&repository, ".");
    let base = history.head();
    repository.write("main.tf", untyped("both"));
    history.point("other", history.commit());
    history.point("main", base);
    repository.write("main.tf", untyped("old both"));
    history.commit();
    for revision in ["--new-since=other", "--new-since=HEAD~1", &format!("--new-since={base}")] {
        assert_eq!(repository.lint_all(&[ONLY_TYPED], revision).places(), ["main.tf:2"]);
    }
}

#[test]
fn a_staged_rename_keeps_its_findings_and_a_copy_does_not() {
    let repository = Repository::new(&[("a.tf", &untyped("a b c")), ("m/main.tf", UNTYPED)]);
    let history = History::start(&repository, ".");
    repository.remove("a.tf");
    repository.write("b.tf", untyped("a b c d"));
    repository.write("copy/main.tf", UNTYPED);
    assert_eq!(new_untyped(&repository).len(), 5);
    history.stage();
    assert_eq!(new_untyped(&repository), ["b.tf:4", "copy/main.tf:1"]);
}

#[test]
fn a_moved_module_keeps_the_findings_about_itself_and_what_it_lacks() {
    let main = "resource \"aws_vpc\" \"a\" {}\nmodule \"m\" { source = \"../m\" }";
    let config = "plugin \"terraform\" {\nenabled = true\npreset = \"all\"\n}";
    let repository = Repository::new(&[
        ("old/main.tf", main),
        ("old/b.tf", ""),
        ("m/main.tf", UNTYPED),
        (".tflint.hcl", config),
    ]);
    let history = History::start(&repository, ".");
    repository.rename("old", "new");
    assert!(repository.lint_all(&["--strict"], SINCE_HEAD).places().len() >= 5);
    history.stage();
    assert_eq!(repository.lint_all(&["--strict"], SINCE_HEAD).places(), NONE);
    assert_eq!(repository.lint(&["new", "--strict", SINCE_HEAD]).places(), NONE);
}

#[test]
fn both_trees_have_todays_settings_and_ignored_files() {
    let instance = "variable \"a\" {}\nvariable \"b\" {}\n\
        resource \"aws_instance\" \"a\" { instance_type = var.a }\n\
        resource \"aws_instance\" \"b\" { instance_type = var.b }\n\
        module \"made\" { source = \"./made\" }";
    let repository = Repository::new(&[("main.tf", instance), (".tflint.hcl", "odd {}")]);
    History::start(&repository, ".");
    for (name, text) in [
        (
            ".tflint.hcl",
            "plugin \"aws\" { enabled = true }\nconfig { varfile = [\"env/b.tfvars\"] }",
        ),
        (".gitignore", "*.auto.tfvars\nmade/*\n"),
        ("a.auto.tfvars", "a = \"t9.a\""),
        ("env/b.tfvars", "b = \"t9.b\""),
        ("made/main.tf", UNTYPED),
    ] {
        repository.write(name, text);
    }
    let rules = ["--only=aws_instance_invalid_type", "--only=terraform_module_arguments"];
    assert_eq!(repository.lint(&rules).places().len(), 3);
    assert_eq!(repository.lint_all(&rules, SINCE_HEAD).places(), NONE);
}

#[test]
fn ignored_files_move_with_their_module() {
    let instance = "variable \"a\" {}\nresource \"aws_instance\" \"a\" { instance_type = var.a }";
    let repository = Repository::new(&[
        (".gitignore", "*.tfvars"),
        ("old/main.tf", instance),
        ("old/terraform.tfvars", "a = \"t9.a\""),
    ]);
    let mut history = History::empty(&repository, ".");
    history.untracked.push("terraform.tfvars");
    history.commit();
    repository.rename("old", "new");
    let flags = ["--enable-plugin=aws", "--only=aws_instance_invalid_type"];
    assert_eq!(repository.lint_all(&flags, SINCE_HEAD).places(), ["new/main.tf:2"]);
    history.stage();
    assert_eq!(repository.lint_all(&flags, SINCE_HEAD).places(), NONE);
}

#[test]
fn old_errors_are_left_out_but_not_those_of_a_config() {
    let repository = Repository::broken(&[("a/main.tf", "a = ="), ("b/main.tf", UNTYPED)]);
    let history = History::start(&repository, ".");
    assert_eq!(new_untyped(&repository), NONE);
    for config in ["odd {}", "plugin \"absent\" { enabled = true }"] {
        repository.write("b/.tflint.hcl", config);
        history.commit();
        repository.lint_all(&[ONLY_TYPED], SINCE_HEAD).assert_error("b/.tflint.hcl:1", "");
    }
}

#[test]
fn only_new_findings_are_fixed_and_a_baseline_counts_too() {
    let repository = Repository::new(&[("old.tf", "// a\n")]);
    History::start(&repository, ".");
    repository.write("accepted.tf", "// b\n");
    let only = "--only=terraform_comment_syntax";
    assert_eq!(repository.lint(&[only, "--filter=accepted.tf", super::WRITE]).status, 0);
    repository.write("new.tf", "// c\n");
    assert_eq!(
        repository.lint_all(&[only, "--fix", super::KNOWN], SINCE_HEAD).places(),
        ["new.tf:1"]
    );
    let texts = ["old.tf", "accepted.tf", "new.tf"].map(|name| repository.read(name));
    assert_eq!(texts, ["// a\n", "// b\n", "# c\n"]);
}

#[test]
fn an_unchanged_file_is_taken_as_a_filter_left_it() {
    let repository = Repository::broken(&[("main.tf", "\0GITCRYPT\0")]);
    let history = History::start(&repository, ".");
    repository.write("main.tf", UNTYPED);
    history.vouch_for_the_disk();
    assert_eq!(new_untyped(&repository), NONE);
    repository.write("main.tf", untyped("zonf"));
    assert_eq!(new_untyped(&repository), ["main.tf:1"]);
}

#[cfg(unix)]
#[test]
fn links_lead_where_they_did() {
    let repository =
        Repository::new(&[("a.txt", &untyped("a")), ("b.txt", &untyped("a b")), ("m/x.tf", "")]);
    repository.link("m/main.tf", "../a.txt");
    repository.link("m/loop.tf", "loop.tf");
    History::start(&repository, ".");
    repository.remove("m/main.tf");
    repository.link("m/main.tf", "../b.txt");
    assert_eq!(new_untyped(&repository), ["m/main.tf:2"]);
}

#[test]
fn a_submodule_is_compared_with_the_commit_that_it_was_at() {
    let repository = Repository::new(&[("sub/main.tf", &untyped("a")), ("main.tf", UNTYPED)]);
    let inner = History::start(&repository, "sub");
    let (first, outer) = (inner.head(), History::start(&repository, "."));
    outer.point("release", outer.head());
    repository.write("sub/main.tf", untyped("a b"));
    inner.commit();
    outer.commit();
    let lint = |path| repository.lint(&[path, ONLY_TYPED, "--new-since=release"]);
    assert_eq!([lint(".").places(), lint("sub").places()], [["sub/main.tf:2"]; 2]);
    assert_eq!(repository.lint_in("sub", &[ONLY_TYPED, SINCE_HEAD]).places(), NONE);
    repository.rename("sub", "vendor/moved");
    outer.stage();
    assert_eq!(new_untyped(&repository), NONE);

    repository.rename("vendor/moved", "sub");
    outer.stage();
    inner.lose(first);
    lint(".").assert_error("", &format!("fetch origin {first}"));
}

#[test]
fn a_linked_work_tree_reads_the_packed_objects_of_its_repository() {
    let variables: Vec<_> = (0..22).map(|n| format!("v{n}")).collect();
    let repository = Repository::new(&[
        ("linked/main.tf", &untyped(&variables.join(" "))),
        ("linked/.git", "gitdir: ../main/.git/worktrees/linked\n"),
        ("main/.git/worktrees/linked/HEAD", "ref: refs/heads/work\n"),
        ("main/.git/worktrees/linked/commondir", "../..\n"),
        ("main/.git/worktrees/linked/gitdir", "../../../../linked/.git\n"),
        ("main/.git/packed-refs", &format!("{PACKED_COMMIT} refs/heads/work\n")),
    ]);
    History::empty(&repository, "main");
    let pack = "main/.git/objects/pack/pack-two-commits";
    repository.write(&format!("{pack}.pack"), include_bytes!("packed/pack-two-commits.pack"));
    repository.write(&format!("{pack}.idx"), include_bytes!("packed/pack-two-commits.idx"));
    let lint = |since| repository.lint_in("linked", &[ONLY_TYPED, since]).places();
    assert_eq!(lint(SINCE_HEAD), ["main.tf:22"]);
    assert_eq!(lint("--new-since=HEAD^"), ["main.tf:21", "main.tf:22"]);
}

#[test]
fn what_is_missing_is_an_error_that_says_what_to_fetch() {
    let repository = Repository::new(&[("main.tf", UNTYPED)]);
    let fails = |since, text| repository.lint_all(&[ONLY_TYPED], since).assert_error("", text);
    repository.remove(".git");
    fails(SINCE_HEAD, "no Git repository");
    let history = History::empty(&repository, ".");
    fails(SINCE_HEAD, "no commit on this branch");

    let base = history.commit();
    fails("--new-since=origin/next", "`git fetch origin next:refs/remotes/origin/next`");
    history.lose(history.blob(UNTYPED));
    fails(SINCE_HEAD, "git fetch --refetch");

    let other = history.commit();
    history.point("other", other);
    history.point("main", base);
    repository.write("more.tf", "");
    repository.write(".git/shallow", format!("{other}\n{}\n", history.commit()));
    history.lose(base);
    fails("--new-since=other", "git fetch --unshallow");
}
