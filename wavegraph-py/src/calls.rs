//! How calls run: without the interpreter's lock, and safely in a forked process.
//!
//! A forked process inherits its parent's memory but none of its other threads. So no thread outlives
//! the call that started it, and rayon's global pool, whose workers would be gone, is never used.

use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{process, thread};

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use rayon::{ThreadBuilder, ThreadPoolBuilder};
use serde::Serialize;
use wavegraph_core::{Error, LoadError};

use crate::errors::raise;

/// How long Ctrl-C may go unanswered.
const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);
/// As much as a main thread usually has, which is what the core's limits on depth assume.
const STACK_BYTES: usize = 8 << 20;

/// How many calls are under way, and the process that started them.
static RUNNING: AtomicUsize = AtomicUsize::new(0);
static PROCESS: AtomicU32 = AtomicU32::new(0);

/// A call that is under way.
struct Call;

impl Call {
    /// Refuses to start in a process that was forked during another call. That call may have held a
    /// lock, which nothing here would ever release.
    ///
    /// The interpreter's lock keeps this from overlapping with itself or with `os.fork`.
    fn start(_: Python<'_>) -> PyResult<Call> {
        let is_inherited = PROCESS.load(Ordering::SeqCst) != process::id();
        if is_inherited && RUNNING.load(Ordering::SeqCst) > 0 {
            return Err(raise(Error::Impossible(
                "this process was forked while another thread was inside wavegraph; \
                 fork between calls, or use the `spawn` or `forkserver` start method"
                    .into(),
            )));
        }
        PROCESS.store(process::id(), Ordering::SeqCst);
        RUNNING.fetch_add(1, Ordering::SeqCst);
        Ok(Call)
    }
}

impl Drop for Call {
    fn drop(&mut self) {
        RUNNING.fetch_sub(1, Ordering::SeqCst);
    }
}

/// Runs `work` without the interpreter's lock. After Ctrl-C it finishes unobserved, so it must not
/// write to the repository.
pub(crate) fn interruptible<T: Send + 'static>(
    py: Python<'_>,
    work: impl FnOnce() -> Result<T, LoadError> + Send + 'static,
) -> PyResult<T> {
    let call = Call::start(py)?;
    // Nothing is ever sent: the channel closes when the work ends, even by a panic.
    let (sender, mut receiver) = mpsc::channel::<()>();
    let worker = thread::Builder::new()
        .stack_size(STACK_BYTES)
        .spawn(move || {
            let _held_to_the_end = (call, sender);
            work()
        })?;
    loop {
        // A receiver may be lent to another thread only as a unique reference.
        let receiver = &mut receiver;
        match py.detach(move || receiver.recv_timeout(SIGNAL_INTERVAL)) {
            Err(RecvTimeoutError::Timeout) => py.check_signals()?,
            _ => break,
        }
    }
    match py.detach(|| worker.join()) {
        Ok(result) => result.map_err(raise),
        Err(_) => Err(PyRuntimeError::new_err("wavegraph panicked; this is a bug")),
    }
}

/// As `interruptible`, for work that may use rayon, which is all but the methods of a graph.
pub(crate) fn parallel<T: Send + 'static>(
    py: Python<'_>,
    work: impl FnOnce() -> Result<T, LoadError> + Send + 'static,
) -> PyResult<T> {
    interruptible(py, || in_own_pool(work)?)
}

/// Runs `work` to its end without the interpreter's lock. Python's signal handlers wait for it, so
/// that the interpreter never exits between two files.
pub(crate) fn uninterrupted<T: Send>(
    py: Python<'_>,
    work: impl FnOnce() -> T + Send,
) -> PyResult<T> {
    let _call = Call::start(py)?;
    py.detach(|| in_own_pool(work)).map_err(raise)
}

fn in_own_pool<T: Send>(work: impl FnOnce() -> T + Send) -> Result<T, Error> {
    ThreadPoolBuilder::new()
        .stack_size(STACK_BYTES)
        .build_scoped(ThreadBuilder::run, |pool| pool.install(work))
        .map_err(|error| Error::Impossible(format!("cannot start threads: {error}")))
}

pub(crate) fn json(value: &(impl Serialize + ?Sized)) -> PyResult<String> {
    serde_json::to_string(value).map_err(|error| PyRuntimeError::new_err(error.to_string()))
}

/// As JSON, and as text for people.
pub(crate) fn answer(answer: &(impl Serialize + ToString)) -> PyResult<(String, String)> {
    Ok((json(answer)?, answer.to_string()))
}
