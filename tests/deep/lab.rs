//! Runs rlint where it can reach nothing but the test's own servers.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use tempfile::TempDir;

use crate::isolated;
use crate::repository::{Repository, Run};
use crate::server::{Handler, LOOPBACK, Reply, Request, Server};

pub(crate) const ACCESS_KEY: &str = "AKIAENVIRONMENT";
/// Every secret of these tests holds it, and no output may.
pub(crate) const SECRET: &str = "hunter2";

/// Looks up one subnet, which the stand-in has.
pub(crate) const INSTANCE: &str = "resource \"aws_instance\" \"a\" { subnet_id = \"present\" }\n";

pub(crate) struct Lab {
    pub repository: Repository,
    /// Stands for every API of both clouds.
    pub cloud: Server,
    /// The proxy for every other host, which no run may ask for.
    trap: Server,
    /// Holds the empty home folder.
    outside: TempDir,
    variables: BTreeMap<String, String>,
}

impl Lab {
    /// `main.tf` under both plugins with `deep_check`, and no credentials.
    pub(crate) fn new(main: &str, cloud: impl Handler) -> Self {
        let mut lab = Self {
            repository: Repository::new(&[("main.tf", main)]),
            cloud: Server::start(cloud),
            trap: Server::start(|_: &Request| Reply("403", String::new())),
            outside: isolated::folder(),
            variables: BTreeMap::new(),
        };
        lab.configure_aws("");
        let (home, bundle) =
            (lab.outside.path().join("home"), lab.file("ca.pem", &LOOPBACK.cert.pem()));
        fs::create_dir(&home).unwrap();
        let (cloud, trap) = (lab.cloud.url.clone(), lab.trap.url.clone());
        lab.set_home(&home)
            .set("AWS_ENDPOINT_URL", &cloud)
            .set("CLOUDSDK_API_ENDPOINT_OVERRIDES_SERVICEUSAGE", &cloud)
            .set("AWS_EC2_METADATA_DISABLED", "true")
            .set("NO_GCE_CHECK", "true")
            .set("ALL_PROXY", &trap)
            .set("NO_PROXY", "127.0.0.1")
            .set("AWS_CA_BUNDLE", &bundle)
            .set("CLOUDSDK_CORE_CUSTOM_CA_CERTS_FILE", &bundle);
        lab
    }

    /// Also sets what the clouds' tools read on Windows, so that their files are in the same place.
    pub(crate) fn set_home(&mut self, home: &Path) -> &mut Self {
        self.set("HOME", home.to_str().unwrap())
            .set("USERPROFILE", home.to_str().unwrap())
            .set("APPDATA", home.join(".config").to_str().unwrap())
    }

    /// The same with AWS keys and a region in the environment.
    pub(crate) fn aws(main: &str, cloud: impl Handler) -> Self {
        let mut lab = Self::new(main, cloud);
        lab.set("AWS_ACCESS_KEY_ID", ACCESS_KEY)
            .set("AWS_SECRET_ACCESS_KEY", SECRET)
            .set("AWS_SESSION_TOKEN", &format!("session-{SECRET}"))
            .set("AWS_REGION", "eu-west-1");
        lab
    }

    pub(crate) fn configure_aws(&self, options: &str) {
        let config = format!(
            "plugin \"terraform\" {{ enabled = false }}\n\
             plugin \"aws\" {{\n enabled = true\n deep_check = true\n {options}\n}}\n\
             plugin \"google\" {{\n enabled = true\n deep_check = true\n}}\n"
        );
        self.repository.write(".tflint.hcl", config);
    }

    pub(crate) fn set(&mut self, name: &str, value: &str) -> &mut Self {
        self.variables.insert(name.into(), value.into());
        self
    }

    pub(crate) fn unset(&mut self, name: &str) -> &mut Self {
        self.variables.remove(name);
        self
    }

    /// Writes a file outside the repository, such as `home/.aws/config`, and gives its path.
    pub(crate) fn file(&self, name: &str, text: &str) -> String {
        let path = self.outside.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, text).unwrap();
        path.to_str().unwrap().into()
    }

    #[track_caller]
    pub(crate) fn lint(&self) -> Run {
        self.lint_with(&[])
    }

    #[track_caller]
    pub(crate) fn lint_with(&self, args: &[&str]) -> Run {
        let mut command = self.repository.command(".", &["--format=json", "--verbose"]);
        let run = Run::of(command.args(args).envs(&self.variables));
        let strays = self.trap.take_requests();
        assert!(strays.is_empty(), "{strays:?}");
        let output = [&*run.stdout, &run.stderr].concat();
        for secret in [SECRET, "AKIA", "ASIA", "Signature="] {
            assert!(!output.contains(secret), "{output}");
        }
        run
    }

    /// Requires a run without findings or errors, and gives its requests.
    #[track_caller]
    pub(crate) fn assert_clean(&self) -> Vec<Request> {
        let run = self.lint();
        assert_eq!((run.places(), run.status), (vec![], 0));
        self.cloud.take_requests()
    }

    /// Requires one error that has all of `texts`, and no finding. Gives the run's requests.
    #[track_caller]
    pub(crate) fn assert_fails(&self, texts: &[&str]) -> Vec<Request> {
        let run = self.lint();
        for text in texts {
            run.assert_error("", text);
        }
        assert_eq!(run.findings_despite_errors(), [""; 0]);
        self.cloud.take_requests()
    }

    /// Requires that error before any request.
    #[track_caller]
    pub(crate) fn assert_refused(&self, text: &str) {
        let requests = self.assert_fails(&[text]);
        assert!(requests.is_empty(), "{requests:?}");
    }
}
