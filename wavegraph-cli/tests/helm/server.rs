//! A web server on loopback: a directory's files, and the Git repositories in it.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use wavegraph_testkit::Repo;

/// `user:hunter2`, which everything under `/private/` asks for.
const AUTHORIZATION: &str = "Basic dXNlcjpodW50ZXIy";
/// What everything under `/guarded/` asks for.
pub const TOKEN: &str = "open-sesame";

pub struct Server {
    pub files: Repo,
    /// The address and port.
    pub host: String,
    requests: Arc<AtomicUsize>,
    /// For each of the next requests, the seconds after which it is told to come back.
    refusals: Arc<Mutex<Vec<u32>>>,
}

impl Server {
    pub fn start() -> Server {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Server {
            files: Repo::empty(),
            host: listener.local_addr().unwrap().to_string(),
            requests: Arc::default(),
            refusals: Arc::default(),
        };
        let (top, requests) = (server.files.path().to_owned(), server.requests.clone());
        let refusals = server.refusals.clone();
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                requests.fetch_add(1, Ordering::SeqCst);
                let retry_after = refusals.lock().unwrap().pop();
                answer(stream, &top, retry_after);
            }
        });
        server
    }

    pub fn be_busy(&self, requests: usize, retry_after: u32) {
        *self.refusals.lock().unwrap() = vec![retry_after; requests];
    }

    pub fn requests(&self) -> usize {
        self.requests.load(Ordering::SeqCst)
    }
}

fn answer(mut stream: TcpStream, top: &Path, retry_after: Option<u32>) -> Option<()> {
    let mut reader = BufReader::new(&stream);
    let head: Vec<String> = reader
        .by_ref()
        .lines()
        .map_while(Result::ok)
        .take_while(|line| !line.is_empty())
        .collect();
    let header = |name: &str| {
        head.iter()
            .find_map(|line| line.strip_prefix(name)?.strip_prefix(": "))
    };
    let mut body = vec![
        0;
        header("Content-Length")
            .and_then(|length| length.parse().ok())
            .unwrap_or(0)
    ];
    reader.read_exact(&mut body).ok()?;
    let (method, rest) = head.first()?.split_once(' ')?;
    let target = rest.split(' ').next()?;
    let (path, query) = target.split_once('?').unwrap_or((target, ""));
    if path == "/endless" {
        stream.write_all(b"HTTP/1.0 200 OK\r\n\r\n").ok()?;
        loop {
            stream.write_all(&[b'#'; 1 << 16]).ok()?;
        }
    }
    let response = if let Some(seconds) = retry_after {
        format!("HTTP/1.0 429 Too Many Requests\r\nRetry-After: {seconds}\r\n\r\n").into_bytes()
    } else if path.starts_with("/private/") && header("Authorization") != Some(AUTHORIZATION) {
        b"HTTP/1.0 401 Unauthorized\r\n\r\n".to_vec()
    } else if path.starts_with("/guarded/")
        != (header("Authorization") == Some(&format!("Bearer {TOKEN}")))
        && !path.starts_with("/.well-known/")
    {
        // A token that is sent where it does not belong is refused too.
        b"HTTP/1.0 403 Forbidden\r\n\r\n".to_vec()
    } else if let Ok(location) = fs::read_to_string(top.join(format!("{}.header", &path[1..]))) {
        format!("HTTP/1.0 204 No Content\r\nX-Terraform-Get: {location}\r\n\r\n").into_bytes()
    } else if path.contains("/.git/") {
        let variables = [
            ("REQUEST_METHOD", method),
            ("PATH_INFO", path),
            ("QUERY_STRING", query),
            ("CONTENT_TYPE", header("Content-Type").unwrap_or_default()),
        ];
        [
            b"HTTP/1.0 200 OK\r\n".as_slice(),
            &git_backend(top, variables, &body)?,
        ]
        .concat()
    } else {
        file(top, path)
    };
    stream.write_all(&response).ok()
}

/// A file under `/cut/` is promised whole and sent in part.
fn file(top: &Path, path: &str) -> Vec<u8> {
    let Ok(content) = fs::read(top.join(&path[1..])) else {
        return b"HTTP/1.0 404 Not Found\r\n\r\n".to_vec();
    };
    let kind = if path.contains("/manifests/") {
        "application/vnd.oci.image.manifest.v1+json"
    } else {
        "application/octet-stream"
    };
    let head = format!(
        "HTTP/1.0 200 OK\r\nContent-Type: {kind}\r\nContent-Length: {}\r\n\r\n",
        content.len()
    );
    [
        head.as_bytes(),
        &content[..if path.starts_with("/cut/") {
            content.len() / 2
        } else {
            content.len()
        }],
    ]
    .concat()
}

fn git_backend(top: &Path, variables: [(&str, &str); 4], body: &[u8]) -> Option<Vec<u8>> {
    let mut backend = Command::new("git");
    backend
        .arg("http-backend")
        .envs(variables)
        .env("GIT_PROJECT_ROOT", top)
        .env("GIT_HTTP_EXPORT_ALL", "1");
    let mut backend = backend
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .ok()?;
    backend.stdin.take()?.write_all(body).ok()?;
    Some(backend.wait_with_output().ok()?.stdout)
}
