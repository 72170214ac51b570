//! Hashes of strings and files, and other cryptography.

use md5::Md5;
use sha1::Sha1;
use sha2::{Digest, Sha256, Sha512};
use uuid::Uuid;

use super::encodings::{from_base64, to_base64};
use super::files::read;
use super::prelude::*;

const ONE: &[Param] = &[STRING];

pub(super) const FUNCTIONS: &[Function] = &[
    Function::new("base64sha256", ONE, Kind::String, |call| base64::<Sha256>(call.str(0))),
    Function::new("base64sha512", ONE, Kind::String, |call| base64::<Sha512>(call.str(0))),
    Function::new("filebase64sha256", ONE, Kind::String, |call| base64::<Sha256>(read(call)?)),
    Function::new("filebase64sha512", ONE, Kind::String, |call| base64::<Sha512>(read(call)?)),
    Function::new("filemd5", ONE, Kind::String, |call| hex::<Md5>(read(call)?)),
    Function::new("filesha1", ONE, Kind::String, |call| hex::<Sha1>(read(call)?)),
    Function::new("filesha256", ONE, Kind::String, |call| hex::<Sha256>(read(call)?)),
    Function::new("filesha512", ONE, Kind::String, |call| hex::<Sha512>(read(call)?)),
    Function::new("md5", ONE, Kind::String, |call| hex::<Md5>(call.str(0))),
    Function::new("rsadecrypt", &[STRING; 2], Kind::String, rsadecrypt),
    Function::new("sha1", ONE, Kind::String, |call| hex::<Sha1>(call.str(0))),
    Function::new("sha256", ONE, Kind::String, |call| hex::<Sha256>(call.str(0))),
    Function::new("sha512", ONE, Kind::String, |call| hex::<Sha512>(call.str(0))),
    Function::new("uuidv5", &[STRING; 2], Kind::String, uuidv5),
];

fn hex<Hash: Digest>(bytes: impl AsRef<[u8]>) -> Outcome {
    let digits = Hash::digest(bytes).into_iter().map(|byte| format!("{byte:02x}"));
    Ok(digits.collect::<String>().into())
}

fn base64<Hash: Digest>(bytes: impl AsRef<[u8]>) -> Outcome {
    Ok(to_base64(Hash::digest(bytes)))
}

fn uuidv5(call: &Call) -> Outcome {
    let namespace = match call.str(0) {
        "dns" => Uuid::NAMESPACE_DNS,
        "url" => Uuid::NAMESPACE_URL,
        "oid" => Uuid::NAMESPACE_OID,
        "x500" => Uuid::NAMESPACE_X500,
        other => {
            Uuid::try_parse(other).map_err(|_| call.needs(0, "dns, url, oid, x500 or a UUID"))?
        }
    };
    Ok(Uuid::new_v5(&namespace, call.str(1).as_bytes()).to_string().into())
}

/// Checks the arguments' form but does not decrypt: the result is a secret that Terraform leaves
/// unmarked, so a finding could show it.
fn rsadecrypt(call: &Call) -> Outcome {
    from_base64(call)?;
    if !call.str(1).contains("-----BEGIN ") {
        return Err(call.needs(1, "a private key in PEM form"));
    }
    Err(Inexact)
}
