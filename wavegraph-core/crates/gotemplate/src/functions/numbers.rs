//! Conversions and arithmetic. Sprig drops errors of conversion, so what is not a number counts as
//! zero.
//!
//! Follows Sprig's `numeric.go`.

use wavegraph_source::Value as Scalar;
use wavegraph_source::yaml::plain_value;

use super::{Function, function};
use crate::error::{Error, Result};
use crate::value::{Data, Value};

pub(super) const FUNCTIONS: &[Function] = &[
    function("int", "a", |_, a| {
        Ok(Value::from(Data::Int(whole(&a[0]))).at(a[0].origin))
    }),
    function("int64", "a", |_, a| {
        Ok(Value::from(whole(&a[0])).at(a[0].origin))
    }),
    function("float64", "a", |_, a| {
        Ok(Value::from(real(&a[0])).at(a[0].origin))
    }),
    function("atoi", "s", |_, a| {
        Ok(Value::from(Data::Int(a[0].str().parse().unwrap_or_default())).at(a[0].origin))
    }),
    function("toDecimal", "v", |_, a| {
        Ok(i64::from_str_radix(&a[0].to_string(), 8)
            .unwrap_or_default()
            .into())
    }),
    function("add", "a*", |_, a| Ok(fold(a, i64::wrapping_add))),
    function("add1", "a", |_, a| Ok(whole(&a[0]).wrapping_add(1).into())),
    function("sub", "aa", |_, a| Ok(fold(a, i64::wrapping_sub))),
    function("mul", "aa*", |_, a| Ok(fold(a, i64::wrapping_mul))),
    function("div", "aa", |_, a| divide(a, i64::checked_div)),
    function("mod", "aa", |_, a| divide(a, i64::checked_rem)),
    function("max biggest", "aa*", |_, a| Ok(fold(a, i64::max))),
    function("min", "aa*", |_, a| Ok(fold(a, i64::min))),
    function("addf", "a*", |_, a| decimal(a, |a, b| a + b)),
    function("add1f", "a", |_, a| {
        decimal(&[a[0].clone(), 1.0.into()], |a, b| a + b)
    }),
    function("subf", "aa*", |_, a| decimal(a, |a, b| a - b)),
    function("mulf", "aa*", |_, a| decimal(a, |a, b| a * b)),
    function("divf", "aa*", |_, a| decimal(a, |a, b| a / b)),
    function("maxf", "aa*", |_, a| decimal(a, f64::max)),
    function("minf", "aa*", |_, a| decimal(a, f64::min)),
    function("floor", "a", |_, a| Ok(real(&a[0]).floor().into())),
    function("ceil", "a", |_, a| Ok(real(&a[0]).ceil().into())),
    function("round", "aia*", |_, a| {
        let threshold = a.get(2).map_or(0.5, real);
        Ok(round(real(&a[0]), real(&a[1]), threshold).into())
    }),
];

/// Rounds to `places` decimals: up if the fraction beyond them reaches `threshold`, else down.
fn round(number: f64, places: f64, threshold: f64) -> f64 {
    let scale = 10_f64.powf(places);
    let scaled = number * scale;
    let rounded = if scaled.fract() >= threshold {
        scaled.ceil()
    } else {
        scaled.floor()
    };
    rounded / scale
}

/// Sprig's `toInt64`. A string may have a base prefix, or a fraction of zeros.
pub(super) fn whole(value: &Value) -> i64 {
    match &value.data {
        Data::Int(number) | Data::Long(number) => *number,
        Data::Float(number) => *number as i64,
        Data::Bool(flag) => i64::from(*flag),
        Data::Str(text) => {
            let zero_fraction = text
                .as_str()
                .split_once('.')
                .filter(|(_, fraction)| fraction.bytes().all(|digit| digit == b'0'));
            match plain_value(zero_fraction.map_or(text.as_str(), |(digits, _)| digits)) {
                Scalar::Int(number) => number,
                _ => 0,
            }
        }
        _ => 0,
    }
}

fn real(value: &Value) -> f64 {
    match &value.data {
        Data::Float(number) => *number,
        Data::Str(text) => text.as_str().parse().unwrap_or_default(),
        _ => whole(value) as f64,
    }
}

fn fold(values: &[Value], combine: fn(i64, i64) -> i64) -> Value {
    values
        .iter()
        .map(whole)
        .reduce(combine)
        .unwrap_or_default()
        .into()
}

fn divide(pair: &[Value], divide: fn(i64, i64) -> Option<i64>) -> Result<Value> {
    divide(whole(&pair[0]), whole(&pair[1]))
        .map(Value::from)
        .ok_or_else(|| Error::refused("division by zero"))
}

/// Sprig computes these in decimal, so 0.1 and 0.2 make 0.3: drop the noise that binary adds.
fn decimal(values: &[Value], combine: fn(f64, f64) -> f64) -> Result<Value> {
    let result = values.iter().map(real).reduce(combine).unwrap_or_default();
    if !result.is_finite() {
        return Err(Error::refused("division by zero"));
    }
    let twelve_digits: f64 = format!("{result:.11e}").parse().unwrap_or(result);
    let is_noise = (twelve_digits - result).abs() <= result.abs() * 8.0 * f64::EPSILON;
    if is_noise {
        return Ok(twelve_digits.into());
    }
    // Sprig's decimal division stops after 16 places.
    let sixteen_places: f64 = format!("{result:.16}").parse().unwrap_or(result);
    Ok(sixteen_places.into())
}
