//! What every call shares: threads, exceptions and JSON.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use pyo3::exceptions::PyRuntimeError;
use pyo3::import_exception;
use pyo3::prelude::*;
use serde::Serialize;
use wavegraph_core::Error;

import_exception!(wavegraph._errors, WavegraphError);
import_exception!(wavegraph._errors, ReadError);
import_exception!(wavegraph._errors, ConfigError);
import_exception!(wavegraph._errors, NothingFoundError);
import_exception!(wavegraph._errors, UnknownNameError);
import_exception!(wavegraph._errors, ImpossibleError);
import_exception!(wavegraph._errors, WriteError);

/// How long Ctrl-C may go unanswered.
const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);
/// As much as a main thread usually has, which is what the core's limits on depth assume.
const STACK_BYTES: usize = 8 << 20;

/// Runs `work` without the interpreter's lock. After Ctrl-C it finishes unobserved, so it must not
/// write to the repository.
pub(crate) fn interruptible<T: Send + 'static>(
    py: Python<'_>,
    work: impl FnOnce() -> Result<T, Error> + Send + 'static,
) -> PyResult<T> {
    let (sender, mut receiver) = mpsc::channel();
    thread::Builder::new()
        .stack_size(STACK_BYTES)
        .spawn(move || drop(sender.send(work())))?;
    loop {
        // A receiver may be lent to another thread only as a unique reference.
        let receiver = &mut receiver;
        match py.detach(move || receiver.recv_timeout(SIGNAL_INTERVAL)) {
            Ok(result) => return result.map_err(raise),
            Err(RecvTimeoutError::Timeout) => py.check_signals()?,
            Err(RecvTimeoutError::Disconnected) => {
                return Err(PyRuntimeError::new_err("wavegraph panicked; this is a bug"));
            }
        }
    }
}

pub(crate) fn raise(error: Error) -> PyErr {
    let message = error.to_string();
    match error {
        Error::Read(_) => ReadError::new_err(message),
        Error::Config(_) => ConfigError::new_err(message),
        Error::NothingFound(_) => NothingFoundError::new_err(message),
        Error::UnknownName(_) => UnknownNameError::new_err(message),
        Error::Impossible(_) => ImpossibleError::new_err(message),
        Error::Write(_) => WriteError::new_err(message),
        _ => WavegraphError::new_err(message),
    }
}

/// The error for an option that is none of its few values.
pub(crate) fn unknown(option: &str, value: &str, known: &str) -> Error {
    Error::UnknownName(format!("no {option} is called `{value}`; use {known}"))
}

pub(crate) fn json(value: &(impl Serialize + ?Sized)) -> PyResult<String> {
    serde_json::to_string(value).map_err(|error| PyRuntimeError::new_err(error.to_string()))
}
