//! Whether content is the thing that was asked for, and is still as it was stored.

use std::path::Path;
use std::{fs, io};

use flate2::{Crc, CrcReader};
use wavegraph_gotemplate::version;
use wavegraph_source::manifest::Rendered;
use wavegraph_source::{MemoryTree, Span, read_text, yaml};

use super::archive;

/// A proxy or a portal answers in the server's place, with status 200 and a page or nothing.
pub(super) fn is_data(reply: &[u8]) -> Result<(), &'static str> {
    let without_mark = reply.strip_prefix("\u{feff}".as_bytes()).unwrap_or(reply);
    match without_mark.trim_ascii_start() {
        [] => Err("it is empty"),
        [b'<', ..] => Err("it is a web page, perhaps for signing in"),
        _ => Ok(()),
    }
}

/// A file that a kustomization names by URL must hold objects, and nothing else.
pub(super) fn manifest(file: &Path) -> io::Result<()> {
    let no_manifest = |cause: &str| io::Error::other(format!("it is no manifest: {cause}"));
    let text = read_text(file)?;
    is_data(text.as_bytes()).map_err(no_manifest)?;
    let rendered = Rendered::of_documents(&yaml::parse(&text, |_| Span::NONE));
    match rendered.problems.first() {
        Some(problem) => Err(no_manifest(&problem.message)),
        None if rendered.objects.is_empty() => Err(no_manifest("it holds no object")),
        None => Ok(()),
    }
}

/// The files of an archive, if it is whole and holds a chart.
pub(super) fn any_chart(bytes: &[u8]) -> io::Result<MemoryTree> {
    let no_chart = |cause: &str| io::Error::other(format!("it is not a chart's archive: {cause}"));
    is_data(bytes).map_err(no_chart)?;
    let unpacked = archive::unpack(bytes).map_err(|error| no_chart(&error.to_string()))?;
    Ok(unpacked.files)
}

/// The files of an archive, if it holds this chart at this version or within this range.
pub(super) fn chart(bytes: &[u8], name: &str, wanted: &str) -> io::Result<MemoryTree> {
    let files = any_chart(bytes)?;
    let text = String::from_utf8_lossy(files.get("Chart.yaml").unwrap_or_default());
    let metadata = yaml::parse(&text, |_| Span::NONE)
        .single()
        .map_err(|error| io::Error::other(format!("its Chart.yaml is invalid: {error}")))?;
    let [found, version] =
        ["name", "version"].map(|key| metadata.field(key).text().unwrap_or_default());
    let is_wanted = wanted.is_empty() || version == wanted || version::satisfies(&version, wanted);
    if found != name || !is_wanted {
        let message = format!("the archive holds {found} {version}, not {name} {wanted}");
        return Err(io::Error::other(message.replace(char::is_control, "?")));
    }
    Ok(files)
}

/// A checksum of every name, link and file in a directory. It only has to show accidents, and is
/// worked out for whole checkouts on every run, so it is a fast one.
pub(super) fn checksum(directory: &Path) -> io::Result<String> {
    let mut sum = Crc::new();
    let mut pending = vec![directory.to_owned()];
    while let Some(directory) = pending.pop() {
        let mut entries = fs::read_dir(directory)?.collect::<io::Result<Vec<_>>>()?;
        entries.sort_by_key(fs::DirEntry::file_name);
        for entry in entries {
            sum.update(entry.file_name().as_encoded_bytes());
            let kind = entry.file_type()?;
            if kind.is_dir() {
                pending.push(entry.path());
            } else if kind.is_symlink() {
                sum.update(fs::read_link(entry.path())?.as_os_str().as_encoded_bytes());
            } else if kind.is_file() {
                let mut content = CrcReader::new(fs::File::open(entry.path())?);
                io::copy(&mut content, &mut io::sink())?;
                sum.update(&content.crc().sum().to_le_bytes());
            }
        }
    }
    Ok(format!("crc32:{:08x}\n", sum.sum()))
}
