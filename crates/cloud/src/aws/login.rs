//! The session that `aws login` keeps. Its keys last a quarter of an hour, so they are usually
//! refreshed first.
//!
//! aws-config does this only with a further SDK and a second implementation of elliptic curves.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use aws_credential_types::Credentials;
use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use jiff::{SignedDuration, Timestamp};
use reqwest::Url;
use ring::digest::{SHA256, digest};
use ring::rand::SystemRandom;
use ring::signature::{ECDSA_P256_SHA256_FIXED_SIGNING, EcdsaKeyPair};
use rustls::pki_types::PrivateSec1KeyDer;
use rustls::pki_types::pem::PemObject;
use serde_json::{Value, json};
use tempfile::NamedTempFile;

use super::region::Region;
use crate::common::environment::{expand_home, variable};
use crate::common::failure::Failure;
use crate::common::http::{self, Transport};

/// Keys that expire sooner than this may not last the run.
const MARGIN: SignedDuration = SignedDuration::from_mins(5);

/// Where the private scalar is in the DER of a P-256 key. The public point ends it.
const SCALAR: std::ops::Range<usize> = 7..39;
const POINT_BYTES: usize = 65;

pub(super) async fn credentials(
    transport: &Transport,
    session: &str,
    region: &Region,
) -> Result<Credentials, Failure> {
    let path = cache_file(session);
    let cached = fs::read(&path).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok());
    let mut cached: Value = cached.ok_or_else(expired)?;
    let (credentials, expiry) = keys(&cached).ok_or_else(expired)?;
    if expiry > Timestamp::now() + MARGIN {
        return Ok(credentials);
    }
    let answer = refresh(transport, &cached, region).await?;
    update(&mut cached, &answer).ok_or_else(Failure::garbled)?;
    let (credentials, _) = keys(&cached).ok_or_else(Failure::garbled)?;
    // The AWS CLI needs the new refresh token, but this run can do without the file.
    _ = save(&path, &cached);
    Ok(credentials)
}

fn cache_file(session: &str) -> PathBuf {
    let folder = variable("AWS_LOGIN_CACHE_DIRECTORY");
    let hash = digest(&SHA256, session.as_bytes());
    let digits = Vec::from_iter(hash.as_ref().iter().map(|byte| format!("{byte:02x}")));
    expand_home(folder.as_deref().unwrap_or("~/.aws/login/cache")).join(digits.concat() + ".json")
}

fn keys(cached: &Value) -> Option<(Credentials, Timestamp)> {
    let field = |name| cached["accessToken"][name].as_str();
    let expiry: Timestamp = field("expiresAt")?.parse().ok()?;
    let (access_key, secret_key) = (field("accessKeyId")?, field("secretAccessKey")?);
    let token = Some(field("sessionToken")?.into());
    let expires_at = Some(expiry.try_into().ok()?);
    Some((Credentials::new(access_key, secret_key, token, expires_at, "login"), expiry))
}

async fn refresh(transport: &Transport, cached: &Value, region: &Region) -> Result<Value, Failure> {
    let region = match cached["signInRegion"].as_str() {
        Some(name) => &Region::parse_unquoted(name, "the login session's region")?,
        None => region,
    };
    let variables = ["AWS_ENDPOINT_URL_SIGNIN", "AWS_ENDPOINT_URL"];
    let mut url = http::endpoint(&variables, &region.sign_in_endpoint())?;
    http::append_path(&mut url, "v1/token");
    let key = cached["dpopKey"].as_str();
    let proof = key.and_then(|key| proof_of_possession(key, &url)).ok_or_else(expired)?;
    let body = json!({
        "clientId": cached["clientId"], "grantType": "refresh_token",
        "refreshToken": cached["refreshToken"],
    });
    let request = (transport.client.post(url).body(body.to_string()))
        .header("content-type", "application/json")
        .header("dpop", proof);
    let response = transport.send(request, |_| false).await?;
    match response.status().as_u16() {
        200 => serde_json::from_slice(response.body()).map_err(|_| Failure::garbled()),
        400..=403 => Err(expired().answered(response.status(), "")),
        _ => Err(Failure::refused(response.status(), "")),
    }
}

/// The `DPoP` header of RFC 9449, for a POST to `url`.
fn proof_of_possession(pem: &str, url: &Url) -> Option<String> {
    let der = PrivateSec1KeyDer::from_pem_slice(pem.as_bytes()).ok()?;
    let der = der.secret_sec1_der();
    let (scalar, point) = (der.get(SCALAR)?, der.last_chunk::<POINT_BYTES>()?);
    let (algorithm, random) = (&ECDSA_P256_SHA256_FIXED_SIGNING, SystemRandom::new());
    let key = EcdsaKeyPair::from_private_key_and_public_key(algorithm, scalar, point, &random);

    let [x, y] = [&point[1..33], &point[33..]].map(|half| URL_SAFE_NO_PAD.encode(half));
    let public_key = json!({"kty": "EC", "crv": "P-256", "x": x, "y": y});
    let header = json!({"typ": "dpop+jwt", "alg": "ES256", "jwk": public_key});
    let id = uuid::Builder::from_random_bytes(ring::rand::generate(&random).ok()?.expose());
    let claims = json!({
        "jti": id.into_uuid().to_string(), "htm": "POST", "htu": url.as_str(),
        "iat": Timestamp::now().as_second(),
    });
    let message = [header, claims].map(|part| URL_SAFE_NO_PAD.encode(part.to_string())).join(".");
    let signature = key.ok()?.sign(&random, message.as_bytes()).ok()?;
    Some(format!("{message}.{}", URL_SAFE_NO_PAD.encode(signature)))
}

/// Keeps every field that the answer does not replace.
fn update(cached: &mut Value, answer: &Value) -> Option<()> {
    let lifetime = SignedDuration::from_secs(answer["expiresIn"].as_i64()?);
    let expiry = Timestamp::now().checked_add(lifetime).ok()?;
    let keys = cached["accessToken"].as_object_mut()?;
    keys.extend(answer["accessToken"].as_object()?.clone());
    keys.insert("expiresAt".into(), format!("{expiry:.0}").into());
    cached["refreshToken"] = answer["refreshToken"].as_str()?.into();
    Some(())
}

/// Only its owner may read the new file, and nobody sees half of it.
fn save(path: &Path, cached: &Value) -> io::Result<()> {
    let mut file = NamedTempFile::new_in(path.parent().unwrap_or(path))?;
    file.write_all(cached.to_string().as_bytes())?;
    file.persist(path)?;
    Ok(())
}

fn expired() -> Failure {
    Failure::new("the login session is missing or has expired", "Run `aws login`")
}
