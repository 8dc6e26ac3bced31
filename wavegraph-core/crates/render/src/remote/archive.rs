//! The archives of charts and modules. They are only ever unpacked into memory, so no entry can write anywhere.
//!
//! For charts, its counterpart is Helm's `pkg/chart/loader/archive/archive.go`.

use std::io::{self, Read};
use std::sync::Arc;

use flate2::read::GzDecoder;
use wavegraph_source::manifest::Problem;
use wavegraph_source::{MemoryTree, Sources, Span, Tree, path};

/// The most bytes that one archive unpacks to, which is Helm's limit too.
pub(super) const UNPACKED_SIZE: u64 = 100 << 20;
/// The largest file in an archive. Helm's own limit is 5 MiB.
const FILE_SIZE: u64 = 32 << 20;

/// A chart's files, without the directory that holds them all.
pub(crate) struct Unpacked {
    pub(super) files: MemoryTree,
    bytes: u64,
}

/// Mounts an archive that lies in `sources`, and returns the chart's directory and its size in bytes.
pub(crate) fn mount_file(sources: &Sources, file: &str) -> Result<(String, usize), Problem> {
    let shown = sources.shown(file);
    let packed = sources
        .bytes(file)
        .map_err(|error| Problem::unreadable(&shown, &error, Span::NONE))?;
    let Unpacked { files, bytes } = unpack(&packed).map_err(|error| {
        Problem::unread(format!("{shown} cannot be unpacked: {error}"), Span::NONE)
    })?;
    let top = sources.mount(&shown, || Ok::<Arc<dyn Tree>, Problem>(Arc::new(files)))?;
    Ok((top, bytes as usize))
}

pub(crate) fn unpack(bytes: &[u8]) -> io::Result<Unpacked> {
    let unpacked = unpack_tar(bytes, |name| Some(name.split_once('/')?.1))?;
    if unpacked.files.get("Chart.yaml").is_none() {
        return Err(io::Error::other("it holds no Chart.yaml"));
    }
    Ok(unpacked)
}

/// All the files of a zip or a gzipped tar.
pub(super) fn unpack_any(bytes: &[u8]) -> io::Result<MemoryTree> {
    match bytes {
        [b'P', b'K', ..] => unpack_zip(bytes),
        [0x1f, 0x8b, ..] => Ok(unpack_tar(bytes, |name| Some(name))?.files),
        _ => Err(io::Error::other("it is neither a zip nor a gzipped tar")),
    }
}

/// `place` gives the path that an entry of some name gets, if it is wanted.
fn unpack_tar(bytes: &[u8], place: fn(&str) -> Option<&str>) -> io::Result<Unpacked> {
    let mut archive = tar::Archive::new(GzDecoder::new(bytes).take(UNPACKED_SIZE));
    let files = read_entries(&mut archive, place);
    // Only the end of the stream has the checksum that shows a cut or damaged archive.
    let mut rest = archive.into_inner();
    let files = files.and_then(|files| io::copy(&mut rest, &mut io::sink()).map(|_| files));
    if rest.limit() == 0 {
        return Err(too_large("it", UNPACKED_SIZE));
    }
    Ok(Unpacked {
        files: files?.into_iter().collect(),
        bytes: UNPACKED_SIZE - rest.limit(),
    })
}

fn unpack_zip(bytes: &[u8]) -> io::Result<MemoryTree> {
    let mut archive = zip::ZipArchive::new(io::Cursor::new(bytes))?;
    let mut files = Vec::new();
    let mut total = 0;
    for number in 0..archive.len() {
        let entry = archive.by_index(number)?;
        if !entry.is_file() {
            continue;
        }
        let written = String::from_utf8_lossy(entry.name_raw()).replace('\\', "/");
        let name = path::join("", &written)
            .ok_or_else(|| io::Error::other("an entry lies outside the module"))?;
        // The size that a zip states for a file need not be true.
        let mut content = Vec::new();
        let size = entry.take(FILE_SIZE + 1).read_to_end(&mut content)? as u64;
        total += size;
        if size > FILE_SIZE {
            return Err(too_large("a file in it", FILE_SIZE));
        } else if total > UNPACKED_SIZE {
            return Err(too_large("it", UNPACKED_SIZE));
        }
        files.push((name, content));
    }
    Ok(files.into_iter().collect())
}

fn too_large(what: &str, limit: u64) -> io::Error {
    io::Error::other(format!(
        "{what} is larger than {} MiB, the limit",
        limit >> 20
    ))
}

fn read_entries(
    archive: &mut tar::Archive<impl Read>,
    place: fn(&str) -> Option<&str>,
) -> io::Result<Vec<(String, Vec<u8>)>> {
    let mut files = Vec::new();
    for entry in archive.entries()? {
        let mut entry = entry?;
        let written = String::from_utf8_lossy(&entry.path_bytes()).replace('\\', "/");
        let Some(name) = place(&written).filter(|_| entry.header().entry_type().is_file()) else {
            continue;
        };
        let name = path::join("", name)
            .ok_or_else(|| io::Error::other("an entry lies outside the chart"))?;
        if entry.size() > FILE_SIZE {
            return Err(too_large("a file in it", FILE_SIZE));
        }
        let mut content = Vec::new();
        entry.read_to_end(&mut content)?;
        files.push((name, content));
    }
    Ok(files)
}
