//! How many processes there are, and how long they live.

use std::io::Read;
use std::process::{Command, Stdio};
use std::sync::Mutex;
use std::{env, fs, thread};

use crate::findings::report_sizes;
use crate::lab::{CONFIG, EMPTY_MODULE, Lab};
use crate::probe::{Probe, journals, say};

fn with_modules(probe: Probe, count: usize) -> Lab {
    let mut lab = Lab::new(probe, &[]);
    for index in 0..count {
        lab.write(&format!("m{index}/main.tf"), &format!("resource a b {{ size = {index} }}"));
    }
    lab
}

#[test]
fn a_plugin_starts_once_for_each_config_and_is_asked_to_end() {
    let probe = Probe::new(|runner| {
        let working = env::current_dir().unwrap();
        say(working.strip_prefix(runner.original_folder()?).unwrap().to_string_lossy());
        report_sizes(runner)
    });
    let mut lab = with_modules(probe, 8);
    lab.write("m3/.tflint.hcl", CONFIG);
    let run = lab.run(&["--recursive", "--max-workers=4"]);
    let expected = (0..8).map(|it| format!("probe_rule m{it}/main.tf:1:23-1:24 \"{it}\""));
    assert_eq!(run.findings, Vec::from_iter(expected));
    assert_eq!([lab.journal("starts").len(), lab.journal("shutdowns").len()], [2, 2]);
    assert_eq!(run.said, ["", "", "", "", "", "", "", "m3"]);
}

#[test]
fn more_configs_than_may_run_at_once_are_all_checked() {
    let mut lab = with_modules(Probe::new(report_sizes), 34);
    (0..34).for_each(|index| lab.write(&format!("m{index}/.tflint.hcl"), CONFIG));
    let run = lab.run(&["."]);
    assert_eq!((run.status, run.findings.len()), (2, 34), "{}", run.output);
    assert_eq!(lab.journal("starts").len(), lab.journal("shutdowns").len());
}

#[test]
fn a_flag_keeps_checks_from_overlapping() {
    static STATE: Mutex<()> = Mutex::new(());
    let probe = Probe::new(|runner| {
        let _alone = STATE.try_lock().map_err(|_| "two checks at once")?;
        (0..10).try_for_each(|_| report_sizes(runner))
    });
    let run = with_modules(probe, 8).run(&[".", "--max-workers=4", "--no-parallel-runners"]);
    assert_eq!((run.status, run.findings.len()), (2, 8), "{}", run.output);
}

#[test]
fn a_plugin_may_use_tcp_as_on_windows() {
    let lab = with_modules(Probe { uses_tcp: true, ..Probe::new(report_sizes) }, 2);
    assert_eq!(lab.run(&["."]).findings.len(), 2);
}

#[test]
fn a_long_temporary_folder_is_no_obstacle() {
    let mut lab = with_modules(Probe::new(report_sizes), 1);
    let folder = lab.path(&"t".repeat(120));
    fs::create_dir(&folder).unwrap();
    lab.environment.push(("TMPDIR", folder.into()));
    assert_eq!(lab.run(&["."]).findings.len(), 1);
}

#[test]
fn nothing_that_a_plugin_started_outlives_rlint() {
    // The plugin and a child of its own hold a pipe, which closes only when both have ended.
    let probe = Probe::new(|_| {
        say(env::var("PLUGIN_UNIX_SOCKET_DIR").unwrap());
        let pipe = fs::File::options().write(true).open(journals().join("pipe")).unwrap();
        let mut child = Command::new("sh");
        child.args(["-c", "echo; exec sleep 3600"]).stdout(pipe.try_clone().unwrap());
        std::mem::forget((child.spawn().unwrap(), pipe));
        while env::var_os("HANGS").is_some() {
            thread::park();
        }
        Ok(())
    });
    let lab = Lab::new(probe, EMPTY_MODULE);
    let path = lab.path("home/pipe");
    assert!(Command::new("mkfifo").arg(&path).status().unwrap().success());
    for is_killed in [false, true] {
        let mut command = lab.command(&[]);
        command.envs(is_killed.then_some(("HANGS", "1"))).stdout(Stdio::null());
        let mut rlint = command.spawn().unwrap();
        let mut pipe = fs::File::open(&path).unwrap();
        if is_killed {
            pipe.read_exact(&mut [0]).unwrap();
            rlint.kill().unwrap();
        }
        assert_eq!(rlint.wait().unwrap().success(), !is_killed);
        pipe.read_to_end(&mut Vec::new()).unwrap();
        assert!(!fs::exists(&lab.journal("said")[0]).unwrap());
    }
}
