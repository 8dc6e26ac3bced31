//! Sprig's `semver` and `semverCompare`.
//!
//! Follows Sprig's `semver.go`.

use std::cmp::Ordering;

use semver::Version;

use super::{Function, function};
use crate::error::{Error, Result};
use crate::value::{Data, Object, Value};
use crate::version::{self, Constraint};

pub(super) const FUNCTIONS: &[Function] = &[
    function("semver", "s", |_, a| {
        Ok(Value::object(Semver {
            version: parse(&a[0])?,
            original: a[0].clone(),
        }))
    }),
    function("semverCompare", "ss", |_, a| {
        let constraint =
            Constraint::parse(a[0].str()).ok_or_else(|| Error::refused("improper constraint"))?;
        Ok(constraint.allows(&parse(&a[1])?).into())
    }),
];

fn parse(text: &Value) -> Result<Version> {
    version::parse(text.str()).ok_or_else(|| Error::refused("invalid semantic version"))
}

struct Semver {
    version: Version,
    original: Value,
}

impl Semver {
    /// `None` unless the first argument is a version too.
    fn compare(&self, arguments: &[Value]) -> Option<Ordering> {
        let other = arguments.first()?.downcast::<Semver>()?;
        Some(self.version.cmp_precedence(&other.version))
    }
}

impl Object for Semver {
    fn member(&self, name: &str, arguments: &[Value]) -> Option<Result<Value>> {
        Some(Ok(match name {
            "Major" => (self.version.major as i64).into(),
            "Minor" => (self.version.minor as i64).into(),
            "Patch" => (self.version.patch as i64).into(),
            "Prerelease" => self.version.pre.as_str().into(),
            "Metadata" => self.version.build.as_str().into(),
            "Original" => self.original.clone(),
            "String" => self.plain(),
            "Compare" => Data::Int(self.compare(arguments)? as i64).into(),
            "LessThan" => self.compare(arguments)?.is_lt().into(),
            "GreaterThan" => self.compare(arguments)?.is_gt().into(),
            "Equal" => self.compare(arguments)?.is_eq().into(),
            _ => return None,
        }))
    }

    fn plain(&self) -> Value {
        self.version.to_string().into()
    }
}
