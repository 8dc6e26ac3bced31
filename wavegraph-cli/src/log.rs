//! The log that `WAVEGRAPH_LOG` turns on.

use std::{env, fmt, io};

use tracing_subscriber::field::MakeExt;
use tracing_subscriber::filter::LevelFilter;
use tracing_subscriber::fmt::format::{self, Writer};

use crate::output::Failure;

const VARIABLE: &str = "WAVEGRAPH_LOG";

/// Sends the library's `tracing` events to standard error, if the environment asks for that.
pub(crate) fn start() -> Result<(), Failure> {
    let wanted = env::var_os(VARIABLE).unwrap_or_default();
    let level = match wanted.to_str() {
        Some("") => return Ok(()),
        Some("debug") => LevelFilter::DEBUG,
        Some("trace") => LevelFilter::TRACE,
        _ => return Err(format!("{VARIABLE} is {wanted:?}; set it to debug or trace").into()),
    };
    let fields = format::debug_fn(|out, field, value| write_field(out, field.name(), value));
    // This fails only if the process has a subscriber already, which then gets the events.
    let _ = tracing_subscriber::fmt()
        .with_max_level(level)
        .with_writer(io::stderr)
        .with_target(false)
        .fmt_fields(fields.delimited(" "))
        .try_init();
    Ok(())
}

/// Values hold a repository's names, which must not steer the terminal.
fn write_field(out: &mut Writer<'_>, name: &str, value: &dyn fmt::Debug) -> fmt::Result {
    if name != "message" {
        write!(out, "{name}=")?;
    }
    for character in format!("{value:?}").chars() {
        if character.is_control() {
            write!(out, "{}", character.escape_default())?;
        } else {
            write!(out, "{character}")?;
        }
    }
    Ok(())
}
