//! Holding off Ctrl-C and its like while files are written.

use std::error::Error;
use std::ffi::c_int;
use std::io;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::signal;
use signal_hook::{flag, low_level};

use crate::{Failure, output};

#[cfg(unix)]
const ENDING: [c_int; 4] = [
    signal::SIGINT,
    signal::SIGTERM,
    signal::SIGHUP,
    signal::SIGQUIT,
];
#[cfg(not(unix))]
const ENDING: [c_int; 2] = [signal::SIGINT, signal::SIGTERM];

struct Handlers {
    /// While this is set, a signal ends the process as if it had no handler.
    is_idle: Arc<AtomicBool>,
    /// The last signal that came, or 0.
    caught: Arc<AtomicUsize>,
}

/// A handler cannot be taken away again, so they are installed once, before the first write.
static HANDLERS: LazyLock<io::Result<Handlers>> = LazyLock::new(|| {
    let handlers = Handlers {
        is_idle: Arc::new(AtomicBool::new(true)),
        caught: Arc::default(),
    };
    for signal in ENDING {
        flag::register_usize(signal, handlers.caught.clone(), signal as usize)?;
        flag::register_conditional_default(signal, handlers.is_idle.clone())?;
    }
    Ok(handlers)
});

/// Runs `write` to its end. A signal that comes meanwhile ends the process afterwards.
pub(crate) fn uninterrupted<T, E: Error + 'static>(
    write: impl FnOnce() -> Result<T, E>,
) -> Result<T, Failure> {
    let handlers = HANDLERS
        .as_ref()
        .map_err(|cause| format!("cannot hold off signals: {cause}"))?;
    handlers.is_idle.store(false, Ordering::SeqCst);
    let result = write();
    handlers.is_idle.store(true, Ordering::SeqCst);
    let caught = handlers.caught.load(Ordering::SeqCst);
    if caught != 0 {
        match &result {
            Ok(_) => output::tell("Interrupted; the write in progress was finished first."),
            Err(error) => output::tell(&format!("error: {error}")),
        }
        low_level::emulate_default_handler(caught as c_int)?;
    }
    Ok(result?)
}
