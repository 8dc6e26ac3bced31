//! Chart archives. They are only ever unpacked into memory, so no entry can write anywhere.
//!
//! Its counterpart is Helm's `pkg/chart/loader/archive/archive.go`.

use std::io::{self, Read};
use std::sync::Arc;

use flate2::read::GzDecoder;
use wavegraph_source::manifest::Problem;
use wavegraph_source::{MemoryTree, Sources, Span, Tree, limits, path};

/// The most bytes that one archive unpacks to, which is Helm's limit too.
const UNPACKED_SIZE: u64 = 100 << 20;

/// Mounts an archive that lies in `sources`, and returns the chart's directory.
pub(crate) fn mount_file(sources: &Sources, file: &str) -> Result<String, Problem> {
    let shown = sources.shown(file);
    sources.mount(&shown, || {
        let bytes = sources
            .bytes(file)
            .map_err(|error| Problem::unreadable(&shown, &error, Span::NONE))?;
        unpack(&bytes).map_err(|error| {
            Problem::unread(format!("{shown} cannot be unpacked: {error}"), Span::NONE)
        })
    })
}

/// The chart's files, without the directory that holds them all.
pub(crate) fn unpack(bytes: &[u8]) -> io::Result<Arc<dyn Tree>> {
    let mut archive = tar::Archive::new(GzDecoder::new(bytes).take(UNPACKED_SIZE));
    let files = read_entries(&mut archive);
    if archive.into_inner().limit() == 0 {
        return Err(too_large("it", UNPACKED_SIZE));
    }
    let tree: MemoryTree = files?.into_iter().collect();
    if tree.get("Chart.yaml").is_none() {
        return Err(io::Error::other("it holds no Chart.yaml"));
    }
    Ok(Arc::new(tree))
}

fn too_large(what: &str, limit: u64) -> io::Error {
    io::Error::other(format!(
        "{what} is larger than {} MiB, the limit",
        limit >> 20
    ))
}

fn read_entries(archive: &mut tar::Archive<impl Read>) -> io::Result<Vec<(String, Vec<u8>)>> {
    let mut files = Vec::new();
    for entry in archive.entries()? {
        let mut entry = entry?;
        let written = String::from_utf8_lossy(&entry.path_bytes()).replace('\\', "/");
        let Some((_, name)) = written
            .split_once('/')
            .filter(|_| entry.header().entry_type().is_file())
        else {
            continue;
        };
        let name = path::join("", name)
            .ok_or_else(|| io::Error::other("an entry lies outside the chart"))?;
        if entry.size() > limits::FILE_SIZE {
            return Err(too_large("a file in it", limits::FILE_SIZE));
        }
        let mut content = Vec::new();
        entry.read_to_end(&mut content)?;
        files.push((name, content));
    }
    Ok(files)
}
