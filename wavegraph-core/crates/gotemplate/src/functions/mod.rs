//! The functions of Go's templates, Sprig and Helm.
//!
//! Follows the tables in Go's `src/text/template/funcs.go`, Sprig's `functions.go` and Helm's
//! `pkg/engine/funcs.go`.

mod dicts;
mod encoding;
mod lists;
mod logic;
mod numbers;
mod paths;
mod patterns;
mod random;
mod strings;
mod time;
mod versions;
mod words;

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
pub use time::seconds_in;

use super::error::Result;
use super::machine::Machine;
use super::value::Value;

type Run = fn(&mut Machine<'_>, &[Value]) -> Result<Value>;

pub(super) struct Function {
    /// Its names, with spaces between. Sprig's `must` forms differ only in how they fail.
    names: &'static str,
    /// One letter for each parameter, checked before `run` is called: `s`tring, `i`nt, `b`ool,
    /// `d`ict, `a`ny, or any `v`alue that will be walked whole. `*` lets the last repeat or be absent.
    pub(super) parameters: &'static str,
    pub(super) run: Run,
}

impl Function {
    pub(super) fn takes_only_scalars(&self) -> bool {
        !self.parameters.contains(['a', 'v', 'd'])
    }
}

const fn function(names: &'static str, parameters: &'static str, run: Run) -> Function {
    Function {
        names,
        parameters,
        run,
    }
}

const TABLES: [&[Function]; 12] = [
    dicts::FUNCTIONS,
    encoding::FUNCTIONS,
    lists::FUNCTIONS,
    logic::FUNCTIONS,
    numbers::FUNCTIONS,
    paths::FUNCTIONS,
    patterns::FUNCTIONS,
    random::FUNCTIONS,
    strings::FUNCTIONS,
    time::FUNCTIONS,
    versions::FUNCTIONS,
    words::FUNCTIONS,
];

pub(super) fn find(name: &str) -> Option<&'static Function> {
    static BY_NAME: LazyLock<FxHashMap<&str, &Function>> = LazyLock::new(|| {
        let functions = TABLES.into_iter().flatten();
        functions
            .flat_map(|function| function.names.split(' ').map(move |name| (name, function)))
            .collect()
    });
    BY_NAME.get(name).copied()
}

#[cfg(test)]
pub(super) fn names() -> impl Iterator<Item = &'static str> {
    TABLES
        .into_iter()
        .flatten()
        .filter_map(|function| function.names.split(' ').next())
}

/// Functions that the engines have and wavegraph lacks. They matter only where they are called.
pub(super) fn is_left_out(name: &str) -> bool {
    const NAMES: &str = "call decryptAES derivePassword durationDays durationHours durationMicroseconds \
        durationMilliseconds durationMinutes durationNanoseconds durationRound durationRoundTo \
        durationSeconds durationTruncateTo durationWeeks fromToml mustToDuration";
    NAMES.split(' ').any(|known| known == name)
}

/// An argument of kind `i` as a count. A negative number counts as zero.
fn count(value: &Value) -> usize {
    usize::try_from(value.as_int().unwrap_or_default()).unwrap_or_default()
}

/// Makes a list. Each item is counted against the budget as it comes, since `items` may be endless.
fn list<V: Into<Value>>(
    machine: &mut Machine<'_>,
    items: impl IntoIterator<Item = V>,
) -> Result<Value> {
    let mut values: Vec<Value> = Vec::new();
    for item in items {
        machine.budget.allocate(2 * size_of::<Value>())?;
        values.push(item.into());
    }
    Ok(values.into())
}
