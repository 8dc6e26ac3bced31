//! How much one render may do. `docs/helm.md` lists these limits.

use std::cell::Cell;

use super::error::{Error, Result};

/// The deepest nesting of blocks and parentheses in one template's text.
pub(super) const SYNTAX_DEPTH: usize = 100;
/// The most words, signs and stretches of text in one template's text.
pub(super) const WORDS: usize = 500_000;
/// The deepest nesting at run time, where each block, parenthesis and included template is a level.
/// It must fit in the 2 MiB stack of a thread, in a debug build too.
pub(super) const CALL_DEPTH: usize = 200;
/// The deepest value that is printed, copied, compared or merged.
pub(super) const VALUE_DEPTH: usize = 255;
/// The most actions, function calls, loop turns and values visited.
const STEPS: usize = 5_000_000;
/// The longest string, a template's output included.
const STRING_SIZE: usize = 32 << 20;
/// The most bytes of strings and lists made, whether or not they are kept.
const BYTES: usize = 512 << 20;
/// How many times the most for one render the renders of a series may do together.
const SERIES: f64 = 3.0;

/// Renders that belong together, such as one template filled in for each of many inputs.
#[derive(Default)]
pub struct Series(Cell<f64>);

impl Series {
    pub(super) fn admit(&self) -> Result<()> {
        if self.0.get() > SERIES {
            return Err(Error::limit(format!(
                "and those before it take more than {SERIES} times the work that one may"
            )));
        }
        Ok(())
    }

    /// `effort` is 1 for a render that reached its own limits.
    pub(super) fn add(&self, effort: f64) {
        self.0.set(self.0.get() + effort);
    }
}

/// What a render has used so far.
#[derive(Default)]
pub(super) struct Budget {
    steps: usize,
    bytes: usize,
}

impl Budget {
    /// How much of it is used, where 1 is all.
    pub(super) fn share_used(&self) -> f64 {
        let steps = self.steps as f64 / STEPS as f64;
        steps.max(self.bytes as f64 / BYTES as f64).min(1.0)
    }

    pub(super) fn step(&mut self, steps: usize) -> Result<()> {
        self.steps = self.steps.saturating_add(steps);
        if self.steps > STEPS {
            Err(Error::limit(format!("takes more than {STEPS} steps")))
        } else {
            Ok(())
        }
    }

    /// Pays for work that goes letter by letter, which is far slower than copying.
    pub(super) fn letters(&mut self, count: usize) -> Result<()> {
        self.step(count / 8)
    }

    pub(super) fn allocate(&mut self, bytes: usize) -> Result<()> {
        self.bytes = self.bytes.saturating_add(bytes);
        if self.bytes > BYTES {
            return Err(Error::limit(format!(
                "handles more than {} MiB of data",
                BYTES >> 20
            )));
        }
        Ok(())
    }
}

/// Call this before making a string that could be far larger than what it is made from.
pub fn check_size(bytes: usize) -> Result<()> {
    if bytes > STRING_SIZE {
        return Err(Error::limit(format!(
            "makes more than {} MiB of text",
            STRING_SIZE >> 20
        )));
    }
    Ok(())
}

/// One level further into a value.
pub(super) fn deeper(depth: usize) -> Result<usize> {
    if depth >= VALUE_DEPTH {
        return Err(Error::limit(format!(
            "nests a value deeper than {VALUE_DEPTH} levels"
        )));
    }
    Ok(depth + 1)
}
