//! Random values and keys. They only need the right shape, and are the same on every run.
//!
//! Stands in for Sprig's `crypto.go` and the random functions of its `strings.go`.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::encoding::from_base_64;
use super::numbers::whole;
use super::{Function, count, function};
use crate::error::{Error, Result};
use crate::limits;
use crate::machine::Machine;
use crate::value::{Data, Value};

const ALPHANUMERIC: &str = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
const HEX: &str = "0123456789abcdef";

pub(super) const FUNCTIONS: &[Function] = &[
    function("randAlphaNum randAscii", "i", |machine, a| {
        draw(machine, ALPHANUMERIC, count(&a[0])).map(Value::from)
    }),
    function("randAlpha", "i", |machine, a| {
        draw(machine, &ALPHANUMERIC[..52], count(&a[0])).map(Value::from)
    }),
    function("randNumeric", "i", |machine, a| {
        draw(machine, &HEX[..10], count(&a[0])).map(Value::from)
    }),
    function("randBytes", "i", |machine, a| {
        Ok(BASE64_STANDARD
            .encode(draw(machine, ALPHANUMERIC, count(&a[0]))?)
            .into())
    }),
    function("randInt", "ii", |_, a| Ok(Data::Int(whole(&a[0])).into())),
    function("shuffle", "s", |_, a| {
        Ok(a[0].str().chars().rev().collect::<String>().into())
    }),
    function("uuidv4", "", |machine, _| {
        let digits = draw(machine, HEX, 30)?;
        Ok(format!(
            "{}-{}-4{}-8{}-{}",
            &digits[..8],
            &digits[8..12],
            &digits[12..15],
            &digits[15..18],
            &digits[18..]
        )
        .into())
    }),
    function("bcrypt", "s", |machine, _| {
        password_hash(machine).map(Value::from)
    }),
    function("htpasswd", "ss", |machine, a| {
        Ok(format!("{}:{}", a[0].str(), password_hash(machine)?).into())
    }),
    function("encryptAES", "ss", |machine, _| {
        draw(machine, ALPHANUMERIC, 44).map(Value::from)
    }),
    function("genPrivateKey", "s", |machine, _| {
        pem(machine, "PRIVATE KEY")
    }),
    function(
        "genCA genCAWithKey genSelfSignedCert genSelfSignedCertWithKey genSignedCert genSignedCertWithKey",
        "sa*",
        |machine, _| {
            Ok(Value::dict([
                ("Cert", pem(machine, "CERTIFICATE")?),
                ("Key", pem(machine, "PRIVATE KEY")?),
            ]))
        },
    ),
    function("buildCustomCert", "ss", |_, a| {
        let certificate = from_base_64(a[0].str())
            .ok_or_else(|| Error::refused("unable to decode base64 certificate"))?;
        let key = from_base_64(a[1].str())
            .ok_or_else(|| Error::refused("unable to decode base64 private key"))?;
        Ok(Value::dict([
            ("Cert", certificate.into()),
            ("Key", key.into()),
        ]))
    }),
];

fn draw(machine: &mut Machine<'_>, alphabet: &str, length: usize) -> Result<String> {
    limits::check_size(length)?;
    machine.budget.letters(length)?;
    let mut drawn = String::with_capacity(length);
    for _ in 0..length {
        machine.draws += 1;
        // Fibonacci hashing of a counter: the letters look unrelated, yet repeat on every run.
        let scrambled = machine.draws.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 33;
        drawn.push(char::from(
            alphabet.as_bytes()[scrambled as usize % alphabet.len()],
        ));
    }
    Ok(drawn)
}

fn password_hash(machine: &mut Machine<'_>) -> Result<String> {
    Ok(format!("$2a$10${}", draw(machine, ALPHANUMERIC, 53)?))
}

fn pem(machine: &mut Machine<'_>, label: &str) -> Result<Value> {
    Ok(format!(
        "-----BEGIN {label}-----\n{}\n-----END {label}-----\n",
        draw(machine, ALPHANUMERIC, 64)?
    )
    .into())
}
