//! `--init`, against a stand-in for GitHub on loopback.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::process::Command;
use std::sync::mpsc::{self, Receiver};
use std::{fs, thread};

use rlint::plugin::{self, Fault, Host, Installed, Release, Spec};
use sha2::{Digest, Sha256};

use crate::support::{ACME, Folder};

const WASM: &str = "/acme/rules/releases/download/v1.0.0/rlint-ruleset-acme.wasm";
pub(crate) const CHECKSUMS: &str = "/acme/rules/releases/download/v1.0.0/checksums.txt";

/// In place of a status, for a connection that closes without an answer.
const HANG_UP: &str = "";

/// A path, the status with any headers, and the body.
pub(crate) type Route = (&'static str, &'static str, Vec<u8>);

pub(crate) struct Server {
    pub address: String,
    /// The head of each request so far.
    pub requests: Receiver<String>,
}

/// Of several routes for one path, each but the last answers once.
pub(crate) fn serve(mut routes: Vec<Route>) -> Server {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    let (log, requests) = mpsc::channel();
    thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let lines = BufReader::new(&stream).lines().map(Result::unwrap);
            let head = Vec::from_iter(lines.take_while(|line| !line.is_empty())).join("\n");
            let is_asked = |(path, ..): &Route| head.split(' ').nth(1) == Some(path);
            let (_, status, body) = match routes.iter().position(is_asked) {
                Some(first) if routes[first + 1..].iter().any(is_asked) => routes.remove(first),
                Some(only) => routes[only].clone(),
                None => ("", "404 No", Vec::new()),
            };
            log.send(head).unwrap();
            if status == HANG_UP {
                continue;
            }
            let length = body.len();
            write!(
                stream,
                "HTTP/1.1 {status}\r\nContent-Length: {length}\r\nConnection: close\r\n\r\n"
            )
            .unwrap();
            stream.write_all(&body).unwrap();
        }
    });
    Server { address, requests }
}

pub(crate) fn sha256(bytes: &[u8]) -> String {
    let digest = Sha256::digest(bytes);
    digest.iter().map(|byte| format!("{byte:02x}")).collect()
}

fn checksums(name: &str) -> Vec<u8> {
    format!("{}  other.zip\r\n{} *{name}\r\n", sha256(b""), sha256(ACME)).into()
}

fn release_with(wasm: &[u8]) -> Vec<Route> {
    vec![
        (CHECKSUMS, "200 OK", checksums("rlint-ruleset-acme.wasm")),
        (WASM, "302 Found\r\nLocation: /storage", vec![]),
        ("/storage", "200 OK", wasm.into()),
    ]
}

fn spec(folder: &Folder, server: &Server) -> Spec {
    let release =
        Release { source: format!("{}/acme/rules", server.address), version: "1.0.0".into() };
    Spec { release: Some(release), ..folder.spec("acme") }
}

/// The fault of an installation, which must leave nothing behind.
fn refusal(routes: Vec<Route>, sha256: Option<String>) -> Fault {
    let (folder, server) = (Folder::new(), serve(routes));
    let error = plugin::install(&Spec { sha256, ..spec(&folder, &server) }).unwrap_err();
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
    error.fault
}

#[test]
fn installs_once_and_again_if_the_file_is_damaged() {
    let (folder, server) = (Folder::new(), serve(release_with(ACME)));
    let sha256 = Some(sha256(ACME).to_uppercase());
    let spec = Spec { sha256, ..spec(&folder, &server) };
    let Ok(Installed::Now(path)) = plugin::install(&spec) else {
        panic!("not installed");
    };
    assert_eq!(Host::default().load(&spec).unwrap().manifest().name, "acme");
    assert_eq!(server.requests.try_iter().count(), 3);

    assert_eq!(plugin::install(&spec), Ok(Installed::Already(path.clone())));
    assert_eq!(server.requests.try_iter().count(), 0);

    fs::write(&path, &ACME[..100]).unwrap();
    assert_eq!(plugin::install(&spec), Ok(Installed::Now(path.clone())));

    let unpinned = Spec { sha256: None, ..spec };
    for length in [0, 8, 1000] {
        fs::write(&path, &ACME[..length]).unwrap();
        assert_eq!(plugin::install(&unpinned), Ok(Installed::Now(path.clone())), "{length}");
    }
}

#[test]
fn refuses_a_file_that_differs_from_the_checksums_or_the_pin() {
    let authority = |fault| match fault {
        Fault::WrongChecksum { authority, .. } => authority,
        other => panic!("{other}"),
    };
    assert!(authority(refusal(release_with(b"changed"), None)).contains("checksums.txt"));
    assert_eq!(authority(refusal(release_with(ACME), Some(sha256(b"")))), "rlint.toml");
}

#[test]
fn says_what_is_wrong_with_a_release() {
    let listing = |name| vec![(CHECKSUMS, "200 OK", checksums(name))];
    let cases = [
        (vec![], "has no release v1.0.0 with checksums.txt"),
        (vec![(CHECKSUMS, "503 Busy\r\nRetry-After: 0", vec![])], "503"),
        (listing("README"), "does not list rlint-ruleset-acme.wasm"),
        (listing("rlint-ruleset-acme.wasm"), "with rlint-ruleset-acme.wasm"),
        (listing("tflint-ruleset-acme_plan9_mips.zip"), "wasm or tflint-ruleset-acme_"),
    ];
    for (routes, expected) in cases {
        let message = refusal(routes, None).to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn a_passing_failure_is_tried_again() {
    for status in ["502 Bad Gateway", HANG_UP, "429 Slow Down\r\nRetry-After: 0"] {
        let routes = [vec![(WASM, status, vec![])], release_with(ACME)].concat();
        let (folder, server) = (Folder::new(), serve(routes));
        assert!(matches!(plugin::install(&spec(&folder, &server)), Ok(Installed::Now(_))));
        assert_eq!(server.requests.try_iter().count(), 4);
    }
}

#[test]
fn a_refusal_names_the_token_to_set() {
    for (status, cause) in [
        ("403 No\r\nX-RateLimit-Remaining: 0", "rate limit"),
        ("403 No\r\nRetry-After: 3600", "rate limit"),
        ("429 No", "rate limit"),
        ("403 No", "denied"),
        ("401 No", "denied"),
        ("404 No", "private"),
    ] {
        let message = refusal(vec![(CHECKSUMS, status, vec![])], None).to_string();
        assert!(
            message.contains(cause) && message.contains("set GITHUB_TOKEN_127_0_0_1_"),
            "{message}"
        );
    }
}

#[test]
fn a_name_in_the_checksums_may_start_with_a_dot_and_a_slash() {
    for separator in ["  ./", " *./", "\t"] {
        let mut routes = release_with(ACME);
        routes[0].2 = format!("{}{separator}rlint-ruleset-acme.wasm\n", sha256(ACME)).into();
        let (folder, server) = (Folder::new(), serve(routes));
        assert!(matches!(plugin::install(&spec(&folder, &server)), Ok(Installed::Now(_))));
    }
}

/// Runs `rlint --init` with a token in `variable`, and returns the requests that it made.
fn init_with_token(routes: Vec<Route>, variable: impl Fn(&str) -> String) -> Vec<String> {
    let (folder, server) = (Folder::new(), serve(routes));
    let config = format!(
        "plugin \"acme\" {{\n enabled = true\n source = \"{}/acme/rules\"\n version = \"1.0.0\"\n}}\n",
        server.address
    );
    folder.write(".tflint.hcl", config.as_bytes());
    let output = Command::new(env!("CARGO_BIN_EXE_rlint"))
        .arg("--init")
        .current_dir(folder.path())
        .env_remove("TFLINT_CONFIG_FILE")
        .env("TFLINT_PLUGIN_DIR", folder.path())
        .env(variable(&server.address), "t0ken")
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
    assert!(Host::default().load(&spec(&folder, &server)).is_ok());
    server.requests.try_iter().collect()
}

#[test]
fn a_private_release_is_read_through_the_api_with_its_hosts_token() {
    let assets = br#"{"assets":[{"id":1,"name":"checksums.txt"},{"id":2,"name":"rlint-ruleset-acme.wasm"}]}"#;
    let routes = vec![
        ("/api/v3/repos/acme/rules/releases/tags/v1.0.0", "200 OK", assets.into()),
        (
            "/api/v3/repos/acme/rules/releases/assets/1",
            "200 OK",
            checksums("rlint-ruleset-acme.wasm"),
        ),
        ("/api/v3/repos/acme/rules/releases/assets/2", "200 OK", ACME.into()),
    ];
    let variable = |host: &str| format!("GITHUB_TOKEN_{}", host.replace(['.', ':'], "_"));
    let requests = init_with_token(routes, variable);
    assert!(requests.iter().all(|head| head.contains("Bearer t0ken")));
}

#[test]
fn the_token_for_github_goes_to_no_other_host() {
    let requests = init_with_token(release_with(ACME), |_| "GITHUB_TOKEN".into());
    assert!(!requests.concat().contains("t0ken"));
}
