//! Which programs a checkout can make rlint start.

use std::fs;

use sha2::{Digest, Sha256};

use crate::editor::Editor;
use crate::lab::{CONFIG, EMPTY_MODULE, INSTALLED, Lab};
use crate::probe::Probe;

const FLAG: &str = "--allow-plugin=probe";

fn lab() -> Lab {
    Lab::new(Probe::new(|_| Ok(())), EMPTY_MODULE)
}

fn copy_plugin(lab: &Lab, folder: &str, name: &str) {
    fs::create_dir_all(lab.path(folder)).unwrap();
    fs::copy(lab.path(INSTALLED), lab.path(folder).join(format!("tflint-ruleset-{name}"))).unwrap();
}

#[track_caller]
fn assert_runs(lab: &Lab, args: &[&str]) {
    let run = lab.run(args);
    assert_eq!((run.status, lab.journal("starts").len()), (0, 1), "{}", run.output);
}

#[track_caller]
fn assert_refused(lab: &Lab, args: &[&str], expected: &str) {
    lab.run(args).assert_fails(expected);
    assert_eq!(lab.journal("starts").len(), 0);
}

#[test]
fn no_command_starts_a_plugin_from_the_checkouts_folder() {
    let lab = lab();
    copy_plugin(&lab, ".tflint.d/plugins", "probe");
    for command in [".", "--recursive", "--fix", "--list-rules", "--explain=probe_rule", "--eval=1"]
    {
        assert_refused(&lab, &[command], FLAG);
    }
    assert_refused(&lab, &["--allow-plugin=other"], FLAG);
    for command in ["--version", "--init"] {
        assert_eq!((lab.run(&[command]).status, lab.journal("starts").len()), (0, 0));
    }
    assert!(Editor::start(&lab).type_in("").concat().contains(FLAG));
    assert_eq!(lab.journal("starts").len(), 0);
    assert_runs(&lab, &[FLAG]);
}

#[test]
fn a_configs_plugin_dir_needs_the_flag_unless_it_is_the_users_folder() {
    let mut lab = lab();
    for folder in ["tools", "home/downloads", "home/.tflint.d/plugins/../other"] {
        copy_plugin(&lab, folder, "probe");
        let written = folder.replace("home", "~");
        lab.write(".tflint.hcl", &format!("{CONFIG}config {{ plugin_dir = \"{written}\" }}"));
        assert_refused(&lab, &[], FLAG);
        assert_runs(&lab, &[FLAG]);
    }
    lab.write(".tflint.hcl", &format!("{CONFIG}config {{ plugin_dir = \"~/.tflint.d/plugins\" }}"));
    assert_runs(&lab, &[]);
}

#[test]
fn the_variable_is_trusted_only_for_the_folder_that_the_user_works_in() {
    let mut lab = lab();
    copy_plugin(&lab, "tools", "probe");
    lab.environment.push(("TFLINT_PLUGIN_DIR", "tools".into()));
    assert_runs(&lab, &[]);

    lab.write("net/main.tf", "");
    copy_plugin(&lab, "net/tools", "probe");
    lab.run(&["--recursive"]).assert_fails("net/tools; if you trust it");
    assert_eq!(lab.journal("starts").len(), 1);
}

#[test]
fn a_config_cannot_lead_out_of_the_users_folder() {
    let mut lab = lab();
    copy_plugin(&lab, "1", "probe");
    copy_plugin(&lab, "home/.tflint.d/plugins/a/b/c", "probe");
    for (source, version, key) in
        [("../../..", "1", "source"), ("a/b/c", "../../../../../../1", "version")]
    {
        let block = format!(
            "plugin probe {{\n enabled = true\n source = \"{source}\"\n version = \"{version}\"\n}}"
        );
        lab.write(".tflint.hcl", &block);
        assert_refused(&lab, &[FLAG], &format!("has a bad `{key}`"));
    }
    lab.write(".tflint.hcl", "plugin \"x/../../../../1/tflint-ruleset-probe\" { enabled = true }");
    assert_refused(&lab, &[], "has a bad `name`");
}

#[test]
fn embedded_rulesets_and_wasm_files_win() {
    let mut lab = lab();
    copy_plugin(&lab, "home/.tflint.d/plugins", "aws");
    copy_plugin(&lab, "home/.tflint.d/plugins", "terraform");
    lab.write("home/.tflint.d/plugins/rlint-ruleset-probe.wasm", "text");
    assert_refused(
        &lab,
        &["--enable-plugin=aws", "--enable-plugin=terraform"],
        "not a WebAssembly",
    );
}

#[test]
fn a_pin_is_checked_before_each_start() {
    let mut lab = lab();
    let digest = Sha256::digest(fs::read(lab.path(INSTALLED)).unwrap());
    let pin: String = digest.iter().map(|byte| format!("{byte:02x}")).collect();
    lab.write("rlint.toml", &format!("[plugin.probe]\nsha256 = \"{pin}\""));
    assert_runs(&lab, &[]);
    lab.write("rlint.toml", &format!("[plugin.probe]\nsha256 = \"{}\"", "0".repeat(64)));
    assert_refused(&lab, &[], "rlint.toml says");
}
