//! `--init`: fetches a plugin from a GitHub release.

use std::fmt;
use std::io::Write;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs, io};

use reqwest::StatusCode;
use reqwest::blocking::Client;
use reqwest::header::ACCEPT;
use serde::Deserialize;

use super::locate::{read_limited, verify};
use super::{Error, Fault, Host, Release, Spec};

const CHECKSUMS: &str = "checksums.txt";
const TIMEOUT: Duration = Duration::from_secs(60);

/// What [`install`] did. It reads as a sentence after the plugin's name.
#[derive(Debug, PartialEq, Eq)]
pub enum Installed {
    BuiltIn,
    Already(PathBuf),
    Now(PathBuf),
}

impl fmt::Display for Installed {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::BuiltIn => write!(f, "is built in"),
            Self::Already(path) => write!(f, "is already installed at {}", path.display()),
            Self::Now(path) => write!(f, "is now installed at {}", path.display()),
        }
    }
}

/// Makes sure that the plugin is there. Only one with a `source` is ever downloaded.
pub fn install(spec: &Spec) -> Result<Installed, Error> {
    if spec.is_official() {
        return Ok(Installed::BuiltIn);
    }
    let installed = spec.path().and_then(|path| match (spec.read(), &spec.release) {
        (Err(fault), None) => Err(fault),
        (read, Some(release)) if read.is_err() || is_damaged(spec) => {
            let wasm = download(spec, release)?;
            save(&path, &wasm).map_err(|error| failed(path.display(), error))?;
            Ok(Installed::Now(path))
        }
        _ => Ok(Installed::Already(path)),
    });
    installed.map_err(|fault| fault.of(&spec.name))
}

/// A file that was cut short, as in a restored cache, still starts as WebAssembly does.
fn is_damaged(spec: &Spec) -> bool {
    matches!(Host::default().load(spec), Err(Error { fault: Fault::NotAPlugin(_), .. }))
}

fn download(spec: &Spec, release: &Release) -> Result<Vec<u8>, Fault> {
    let assets = Assets::new(release)?;
    let absent = |name: &str| {
        let Release { source, version } = release;
        Fault::Install(format!("{source} has no release v{version} with {name}"))
    };
    let checksums = assets.get(CHECKSUMS)?.ok_or_else(|| absent(CHECKSUMS))?;
    let checksums = String::from_utf8_lossy(&checksums);
    let name = spec.file_name();
    let Some(checksum) = checksum_of(&checksums, &name) else {
        return Err(match checksums.contains(&spec.go_name()) {
            true => Fault::GoPlugin(release.source.clone()),
            false => Fault::Install(format!("the release's {CHECKSUMS} does not list {name}")),
        });
    };
    let wasm = assets.get(&name)?.ok_or_else(|| absent(&name))?;
    verify(&wasm, checksum, "the release's checksums.txt")?;
    spec.verify_pin(&wasm)?;
    Ok(wasm)
}

/// Reads the output of `sha256sum`, which marks a file read as binary with `*`.
fn checksum_of<'a>(checksums: &'a str, name: &str) -> Option<&'a str> {
    let lines = checksums.trim_start_matches('\u{feff}').lines();
    let mut entries = lines.filter_map(|line| line.split_once(' '));
    let (checksum, _) = entries.find(|(_, file)| file.trim().trim_start_matches('*') == name)?;
    Some(checksum)
}

/// A kill leaves no part of a file under the final name.
fn save(path: &Path, wasm: &[u8]) -> io::Result<()> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    let mut file = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
    file.write_all(wasm)?;
    file.persist(path)?;
    Ok(())
}

/// The files of one release.
struct Assets<'a> {
    client: Client,
    origin: String,
    repository: &'a str,
    version: &'a str,
    token: Option<String>,
}

impl<'a> Assets<'a> {
    fn new(release: &'a Release) -> Result<Self, Fault> {
        let (host, repository) = release.source.split_once('/').unwrap_or_default();
        let is_local = (host.parse::<SocketAddr>()).is_ok_and(|address| address.ip().is_loopback());
        crate::tls::install_provider();
        let builder = Client::builder()
            .user_agent(concat!("rlint/", env!("CARGO_PKG_VERSION")))
            .timeout(TIMEOUT);
        let (scheme, builder) = match is_local {
            true => ("http", builder.no_proxy().tls_certs_only([])),
            false => ("https", builder.https_only(true)),
        };
        Ok(Self {
            client: builder.build().map_err(|error| failed(host, error))?,
            origin: format!("{scheme}://{host}"),
            repository,
            version: &release.version,
            token: token_for(host),
        })
    }

    /// A private repository needs the API. Without a token its rate limit is too low for CI.
    fn get(&self, name: &str) -> Result<Option<Vec<u8>>, Fault> {
        #[derive(Deserialize)]
        struct Listing {
            assets: Vec<Asset>,
        }
        #[derive(Deserialize)]
        struct Asset {
            id: u64,
            name: String,
        }
        const BYTES: &str = "application/octet-stream";

        let (origin, repository, version) = (&self.origin, self.repository, self.version);
        if self.token.is_none() {
            let url = format!("{origin}/{repository}/releases/download/v{version}/{name}");
            return self.fetch(&url, BYTES);
        }
        let releases = match origin.as_str() {
            "https://github.com" => format!("https://api.github.com/repos/{repository}/releases"),
            enterprise => format!("{enterprise}/api/v3/repos/{repository}/releases"),
        };
        let url = format!("{releases}/tags/v{version}");
        let Some(listing) = self.fetch(&url, "application/vnd.github+json")? else {
            return Ok(None);
        };
        let listing: Listing = serde_json::from_slice(&listing).map_err(|e| failed(&url, e))?;
        match listing.assets.iter().find(|asset| asset.name == name) {
            Some(asset) => self.fetch(&format!("{releases}/assets/{}", asset.id), BYTES),
            None => Ok(None),
        }
    }

    fn fetch(&self, url: &str, accept: &str) -> Result<Option<Vec<u8>>, Fault> {
        let mut request = self.client.get(url).header(ACCEPT, accept);
        if let Some(token) = &self.token {
            request = request.bearer_auth(token);
        }
        // The address after a redirect can hold a signature.
        let refused = |error: reqwest::Error| failed(url, error.without_url());
        let response = request.send().map_err(refused)?;
        if response.status() == StatusCode::NOT_FOUND {
            return Ok(None);
        }
        let response = response.error_for_status().map_err(refused)?;
        read_limited(response, |error| failed(url, error)).map(Some)
    }
}

/// A config chooses the host, so `GITHUB_TOKEN` goes to github.com alone.
fn token_for(host: &str) -> Option<String> {
    let variable = |name: &str| env::var(name).ok().filter(|token| !token.is_empty());
    // Hyphens double, so that `a-b.com` cannot claim the token of `a.b.com`.
    let suffix = host.replace('-', "__").replace(['.', ':'], "_");
    let own = variable(&format!("GITHUB_TOKEN_{suffix}")).filter(|_| !host.contains('_'));
    own.or_else(|| variable("GITHUB_TOKEN").filter(|_| host == "github.com"))
}

fn failed(place: impl fmt::Display, error: impl Into<anyhow::Error>) -> Fault {
    Fault::Install(format!("{place}: {:#}", error.into()))
}
