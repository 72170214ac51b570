//! Runs Terraform with the aws provider against moto, in a network of their own.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use serde_json::Value;

/// It starts moto, runs the commands that it is given, and stops moto.
const SCRIPT: &str = r#"
python3 -c 'import fcntl, socket, struct; fcntl.ioctl(socket.socket(), 0x8914, struct.pack("16sH14x", b"lo", 0x41))'
"$MOTO" --host 127.0.0.1 --port 5000 >moto.log 2>&1 &
trap "kill $!" EXIT
curl --silent --noproxy '*' --retry 120 --retry-delay 1 --retry-connrefused --output /dev/null "$AWS_ENDPOINT_URL/moto-api/"
timeout --signal=INT --kill-after=30 "$PATIENCE" "$TERRAFORM" apply -json -auto-approve -parallelism=100 >apply.json
[ $? -le 1 ] || exit 1
"$TERRAFORM" plan -json -lock=false -parallelism=100 >again.json
exit 0
"#;

/// The provider asks again for minutes when something is not found, before it gives up.
const PATIENCE_IN_SECONDS: &str = "420";

const PROVIDER: &str = r#"
provider "aws" {
  region            = "eu-west-1"
  access_key        = "test"
  secret_key        = "test"
  s3_use_path_style = true
  max_retries       = 2

  skip_credentials_validation = true
  skip_metadata_api_check     = true
  skip_requesting_account_id  = true
  endpoints {
    iam = "http://127.0.0.1:5000"
    sts = "http://127.0.0.1:5000"
  }
}
"#;

pub(super) struct Tools {
    pub terraform: PathBuf,
    pub providers: PathBuf,
    pub moto: PathBuf,
}

/// What went wrong, by the name of the module.
pub(super) type Failures = BTreeMap<String, String>;

impl Tools {
    /// Applies the modules of these names, which are folders of `root`. A module fails if it cannot be
    /// planned or applied, or if the next plan would change it again.
    pub(super) fn judge(&self, root: &Path, mut names: BTreeSet<String>) -> Result<Failures> {
        let mut failures = Failures::new();
        write_calls(root, &names)?;
        let mut init = self.isolated(root, &self.terraform);
        let init = init.args(["init", "-plugin-dir"]).arg(&self.providers).output()?;
        ensure!(init.status.success(), "{}", String::from_utf8_lossy(&init.stderr));
        // One error stops a plan, so what fails there is left out of the apply.
        loop {
            let plan = self.isolated(root, &self.terraform).args(["plan", "-json"]).output()?;
            if plan.status.success() {
                break;
            }
            let output = String::from_utf8_lossy(&plan.stdout);
            let refused = read_failures(&output, "plan");
            ensure!(refused.keys().any(|name| names.contains(name)), "the plan failed:\n{output}");
            names.retain(|name| !refused.contains_key(name));
            failures.extend(refused);
            write_calls(root, &names)?;
        }
        let status = self.isolated(root, Path::new("bash")).args(["-c", SCRIPT]).status()?;
        // What was interrupted would look as if moto had refused it.
        ensure!(status.success(), "the apply did not end; see {}", root.display());
        let [applied, again] =
            ["apply.json", "again.json"].map(|it| fs::read_to_string(root.join(it)));
        failures.extend(read_changes(&again?));
        failures.extend(read_failures(&applied?, "apply"));
        Ok(failures)
    }

    fn isolated(&self, root: &Path, program: &Path) -> Command {
        let mut command = Command::new("unshare");
        command.args(["--net", "--map-root-user"]).arg(program).current_dir(root);
        command.env("TERRAFORM", &self.terraform).env("MOTO", &self.moto).envs([
            ("AWS_ENDPOINT_URL", "http://127.0.0.1:5000"),
            ("AWS_EC2_METADATA_DISABLED", "true"),
            ("CHECKPOINT_DISABLE", "1"),
            ("MOTO_EC2_LOAD_DEFAULT_AMIS", "false"),
            ("NO_PROXY", "*"),
            ("PATIENCE", PATIENCE_IN_SECONDS),
        ]);
        command
    }
}

fn write_calls(root: &Path, names: &BTreeSet<String>) -> Result<()> {
    let calls = names.iter().map(|name| format!("module \"{name}\" {{ source = \"./{name}\" }}\n"));
    Ok(fs::write(root.join("main.tf"), [PROVIDER, &String::from_iter(calls)].concat())?)
}

fn messages(output: &str) -> impl Iterator<Item = Value> {
    output.lines().filter_map(|line| serde_json::from_str(line).ok())
}

fn read_failures(output: &str, stage: &str) -> Failures {
    let errors = messages(output).filter(|it| it["diagnostic"]["severity"] == "error");
    let failure = |message: Value| {
        let diagnostic = &message["diagnostic"];
        let (module, _) = diagnostic["range"]["filename"].as_str()?.split_once('/')?;
        Some((module.to_owned(), format!("{stage}: {}", diagnostic["summary"].as_str()?)))
    };
    errors.filter_map(failure).collect()
}

fn read_changes(output: &str) -> Failures {
    let change = |message: Value| {
        let (action, resource) = (&message["change"]["action"], &message["change"]["resource"]);
        let module = resource["module"].as_str()?.strip_prefix("module.")?;
        let summary = format!("next plan: {} {}", action.as_str()?, resource["resource"].as_str()?);
        (message["type"] == "planned_change").then(|| (module.to_owned(), summary))
    };
    messages(output).filter_map(change).collect()
}
