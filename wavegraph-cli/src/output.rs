//! Results go to standard output, and everything else to standard error.

use std::io::{self, Write};

/// How a command that ran to its end exits.
pub(crate) enum Status {
    Success,
    /// Exit status 1: a finding fails the run.
    Failed,
}

/// Exit status 2, with this message.
pub(crate) type Failure = Box<dyn std::error::Error>;

/// Whether standard output shows colour, going by the terminal and `NO_COLOR`.
pub(crate) fn wants_colour() -> bool {
    anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never
}

/// Prints a result, ending in a line break. A closed pipe is no failure.
pub(crate) fn print(text: &str) -> Result<(), Failure> {
    let choice = if wants_colour() {
        anstream::ColorChoice::Always
    } else {
        anstream::ColorChoice::AlwaysAnsi
    };
    let mut out = anstream::AutoStream::new(io::stdout().lock(), choice);
    let end = if text.is_empty() || text.ends_with('\n') {
        ""
    } else {
        "\n"
    };
    match write!(out, "{text}{end}").and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(format!("cannot write the result: {error}").into())
        }
        _ => Ok(()),
    }
}

/// Tells the user something that is not the result.
pub(crate) fn tell(line: &str) {
    // A file's name in a message must not drive the terminal, or reorder the text around it.
    let reorders = |it| matches!(it, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let is_hidden = |it: char| it.is_control() && it != '\n' || reorders(it);
    let line = line.replace(is_hidden, "\u{fffd}");
    // With standard error closed, there is nobody left to tell.
    let _ = writeln!(io::stderr(), "{line}");
}
