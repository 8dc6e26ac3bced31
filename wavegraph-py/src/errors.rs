//! The core's errors as Python's exceptions.

use std::error::Error as StdError;
use std::io;

use pyo3::exceptions::{PyException, PyOSError};
use pyo3::import_exception;
use pyo3::prelude::*;
use wavegraph_core::{Error, LoadError, Location};

import_exception!(wavegraph._errors, WavegraphError);
import_exception!(wavegraph._errors, ReadError);
import_exception!(wavegraph._errors, ConfigError);
import_exception!(wavegraph._errors, NothingFoundError);
import_exception!(wavegraph._errors, UnknownNameError);
import_exception!(wavegraph._errors, ImpossibleError);
import_exception!(wavegraph._errors, WriteError);
import_exception!(wavegraph._errors, InvalidError);

/// The exception for an error, with its `location` and its `__cause__`.
pub(crate) fn raise(error: impl Into<LoadError>) -> PyErr {
    let error = error.into();
    let message = error.to_string();
    let exception = match error.kind() {
        Error::Read(_) => ReadError::new_err(message),
        Error::Config(_) => ConfigError::new_err(message),
        Error::NothingFound(_) => NothingFoundError::new_err(message),
        Error::UnknownName(_) => UnknownNameError::new_err(message),
        Error::Impossible(_) => ImpossibleError::new_err(message),
        Error::Write(_) => WriteError::new_err(message),
        Error::Invalid(_) => InvalidError::new_err(message),
        _ => WavegraphError::new_err(message),
    };
    Python::attach(|py| {
        if let Some(source) = error.source() {
            exception.set_cause(py, Some(cause(source)));
        }
        if let Some(location) = error.location()
            && let Err(failure) = set_location(py, &exception, location)
        {
            return failure;
        }
        exception
    })
}

fn set_location(py: Python<'_>, exception: &PyErr, location: &Location) -> PyResult<()> {
    let record = py.import("wavegraph._records")?.getattr("Location")?;
    let location = record.call1((&location.file, location.line, location.column))?;
    exception.value(py).setattr("location", location)
}

/// An `OSError` for an error of the system, and otherwise the text of a parser's or of Git's.
fn cause(source: &(dyn StdError + 'static)) -> PyErr {
    let text = source.to_string();
    let Some(error) = source.downcast_ref::<io::Error>() else {
        return PyException::new_err(text);
    };
    match error.raw_os_error() {
        // Python picks the subclass by the number. Windows' numbers are not errno's.
        Some(number) if cfg!(unix) => PyOSError::new_err((number, text)),
        _ => io::Error::new(error.kind(), text).into(),
    }
}

/// The error for an option that is none of its few values.
pub(crate) fn unknown(option: &str, value: &str, known: &str) -> Error {
    Error::UnknownName(format!("no {option} is called `{value}`; use {known}"))
}
