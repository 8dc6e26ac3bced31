//! Servers that a test starts on loopback, and that end with it.

use std::fs::{self, File};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

/// Far more than a server needs to start, even on a machine that is busy building.
const PATIENCE: Duration = Duration::from_secs(180);

/// A running server. Its state is thrown away, so dropping it kills it.
#[derive(Debug)]
pub(crate) struct Server {
    process: Child,
    log: PathBuf,
}

impl Server {
    pub(crate) fn start(command: &mut Command, log: &Path) -> Self {
        let file = File::create(log).expect("the log is writable");
        command
            .stdin(Stdio::null())
            .stdout(file.try_clone().expect("a second handle"))
            .stderr(file);
        Self {
            process: command.spawn().expect("the server starts"),
            log: log.to_owned(),
        }
    }

    /// Polls until `ready` holds, and fails with the server's log if it never does.
    pub(crate) fn await_ready(&mut self, mut ready: impl FnMut() -> bool) {
        let deadline = Instant::now() + PATIENCE;
        while !ready() {
            let running = matches!(self.process.try_wait(), Ok(None));
            let log = || fs::read_to_string(&self.log).unwrap_or_default();
            assert!(
                running && Instant::now() < deadline,
                "the server did not come up:\n{}",
                log()
            );
            thread::sleep(Duration::from_millis(100));
        }
    }

    pub(crate) fn await_port(&mut self, port: u16) {
        self.await_ready(|| TcpStream::connect((Ipv4Addr::LOCALHOST, port)).is_ok());
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        // Either call fails only if the process has already gone.
        self.process.kill().ok();
        self.process.wait().ok();
    }
}

/// Distinct loopback ports that nothing listens on.
pub(crate) fn free_ports<const N: usize>() -> [u16; N] {
    let listeners =
        [(); N].map(|()| TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).expect("a free port"));
    listeners
        .each_ref()
        .map(|listener| listener.local_addr().expect("a bound address").port())
}
