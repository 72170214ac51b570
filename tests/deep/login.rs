//! A profile from `aws login`, against a stand-in written from botocore's model and RFC 9449.

use std::fs;

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, URL_SAFE_NO_PAD};
use ring::signature::{ECDSA_P256_SHA256_FIXED, UnparsedPublicKey};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::aws_stand_in::simple;
use crate::credentials::signer;
use crate::lab::{INSTANCE, Lab, SECRET};
use crate::server::{Reply, Request};

const SESSION: &str = "arn:aws:iam::111111111111:user/me";

/// Takes the refresh token `first`, with a valid proof of possession.
fn sign_in(request: &Request) -> Reply {
    if request.path != "/v1/token" {
        return simple(request);
    }
    let decode = |part: &str| URL_SAFE_NO_PAD.decode(part).unwrap();
    let (message, signature) = request.header("dpop").rsplit_once('.').unwrap();
    let [header, claims] = <[_; 2]>::from(message.split_once('.').unwrap())
        .map(|part| serde_json::from_slice::<Value>(&decode(part)).unwrap());
    let [x, y] = ["x", "y"].map(|name| decode(header["jwk"][name].as_str().unwrap()));
    let key = UnparsedPublicKey::new(&ECDSA_P256_SHA256_FIXED, [vec![4], x, y].concat());
    key.verify(message.as_bytes(), &decode(signature)).unwrap();
    assert_eq!(claims["htu"], format!("http://{}/v1/token", request.header("host")));

    let body: Value = serde_json::from_slice(&request.body).unwrap();
    if body != json!({"clientId": "cli", "grantType": "refresh_token", "refreshToken": "first"}) {
        return Reply("401", json!({"message": SECRET}).to_string());
    }
    let keys =
        json!({"accessKeyId": "ASIAFRESH", "secretAccessKey": SECRET, "sessionToken": SECRET});
    let answer = json!({"accessToken": keys, "expiresIn": 900, "refreshToken": "second"});
    Reply("200", answer.to_string())
}

/// Writes the session's file, and gives its path.
fn log_in(lab: &Lab, year: u32, refresh_token: &str) -> String {
    // The file has the SEC 1 key that is the last field of this PKCS #8 one.
    let key = rcgen::KeyPair::generate_for(&rcgen::PKCS_ECDSA_P256_SHA256).unwrap().serialize_der();
    let key = yasna::decode_der::<(u32, Vec<yasna::models::ObjectIdentifier>, Vec<u8>)>(&key);
    let (label, key) = ("EC PRIVATE KEY", STANDARD.encode(key.unwrap().2));
    let cached = json!({
        "accessToken": {
            "accessKeyId": "ASIACACHED", "secretAccessKey": SECRET, "sessionToken": SECRET,
            "accountId": "111111111111", "expiresAt": format!("{year}-01-01T00:00:00Z"),
        },
        "refreshToken": refresh_token, "clientId": "cli",
        "dpopKey": format!("-----BEGIN {label}-----\n{key}\n-----END {label}-----\n"),
    });
    let digits = Vec::from_iter(Sha256::digest(SESSION).iter().map(|byte| format!("{byte:02x}")));
    lab.file(&format!("home/.aws/login/cache/{}.json", digits.concat()), &cached.to_string())
}

#[test]
fn the_session_is_used_then_refreshed_and_saved_until_it_is_refused() {
    let mut lab = Lab::new(INSTANCE, sign_in);
    lab.file("home/.aws/config", &format!("[default]\nlogin_session = {SESSION}"));
    lab.set("AWS_REGION", "eu-west-1").assert_refused("Run `aws login`");
    log_in(&lab, 2999, "first");
    assert_eq!(signer(&lab), "ASIACACHED");

    let path = log_in(&lab, 2020, "first");
    assert_eq!(signer(&lab), "ASIAFRESH");
    let saved: Value = serde_json::from_slice(&fs::read(path).unwrap()).unwrap();
    assert_eq!(saved["refreshToken"], "second");
    assert_eq!(saved["accessToken"]["accountId"], "111111111111");
    assert_eq!(lab.assert_clean().len(), 1);

    log_in(&lab, 2020, "revoked");
    lab.assert_fails(&["Run `aws login`"]);
}
