//! A service account's key. ring makes no RSA keys, and a search for primes is slow in a debug
//! build, so it is worked out from the two largest primes of 1,024 bits.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use num_bigint::BigUint;
use yasna::models::ObjectIdentifier;

const RSA_ENCRYPTION: [u64; 7] = [1, 2, 840, 113_549, 1, 1, 1];

/// In PKCS #8.
pub(crate) fn der() -> Vec<u8> {
    let [p, q] = [105_u32, 179].map(|gap| (BigUint::from(1_u32) << 1024_u32) - gap);
    let (p_less, q_less) = (&p - 1_u32, &q - 1_u32);
    let public = BigUint::from(65_537_u32);
    let private = public.modinv(&(&p_less * &q_less)).unwrap();
    let (modulus, inverse) = (&p * &q, q.modinv(&p).unwrap());
    let (p_exponent, q_exponent) = (&private % p_less, &private % q_less);
    let fields = [BigUint::ZERO, modulus, public, private, p, q, p_exponent, q_exponent, inverse];
    let key = yasna::construct_der(|writer| {
        writer.write_sequence(|sequence| {
            for field in fields {
                sequence.next().write_bigint_bytes(&field.to_bytes_be(), true);
            }
        });
    });
    yasna::encode_der(&(0, (ObjectIdentifier::from_slice(&RSA_ENCRYPTION), ()), key))
}

pub(crate) fn pem() -> String {
    let label = "PRIVATE KEY";
    format!("-----BEGIN {label}-----\n{}\n-----END {label}-----\n", STANDARD.encode(der()))
}
