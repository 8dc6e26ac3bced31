//! Changes as a unified diff that shows no secret.
//!
//! Secret lines are left out of the context, and the diff still applies. If a changed line is secret, it
//! is masked, and the whole diff takes a form that `git apply` and `patch` refuse.

mod hunks;
mod secrets;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use wavegraph_graph::text::escape::one_line;
use wavegraph_source::{Encoding, Privacy, Sources};

use self::hunks::{Hunk, Side};
use self::secrets::Finder;
use super::changes::Change;

const FOR_READING: &str =
    "# Secret text is hidden, so this diff is for reading and cannot be applied.\n";
const NEEDS_AN_OPTION: &str =
    "# Secret lines are left out of the context, so `git apply` needs --unidiff-zero.\n";

struct FileDiff {
    header: String,
    hunks: Vec<Hunk>,
    /// Why none of its text is shown.
    privacy: Option<Privacy>,
}

/// `sources` is the repository that `files` were read from.
pub(super) fn render(sources: &Sources, files: &BTreeMap<String, Change>) -> String {
    let finder = Finder::new(sources, files);
    let diffs: Vec<_> = files
        .iter()
        .map(|(path, change)| compare(sources, &finder, path, change))
        .collect();
    let hunks = || diffs.iter().flat_map(|diff| &diff.hunks);
    let is_masked = hunks().any(|hunk| hunk.is_masked);
    let mut text = String::new();
    if is_masked {
        text += FOR_READING;
    } else if hunks().any(|hunk| hunk.lacks_context_after) {
        text += NEEDS_AN_OPTION;
    }
    for (path, diff) in files
        .keys()
        .zip(&diffs)
        .filter(|(_, diff)| !diff.hunks.is_empty())
    {
        if let Some(privacy) = &diff.privacy {
            text += &format!("# {} {privacy}.\n", path.escape_debug());
        }
        text += &diff.header;
        for hunk in &diff.hunks {
            // Every hunk is spoiled, or `patch` would make the changes up to the first masked one.
            let spoiler = if is_masked { "(not for applying)" } else { "" };
            text += &format!(
                "@@ -{spoiler}{} +{} @@\n{}",
                hunk.old_place, hunk.new_place, hunk.lines
            );
        }
    }
    text
}

fn compare(sources: &Sources, finder: &Finder, path: &str, change: &Change) -> FileDiff {
    let privacy = sources.privacy(path);
    let side = |content: &Option<Vec<u8>>| {
        let text = content.as_deref().map(shown).unwrap_or_default();
        let secrets = match privacy {
            Some(_) => std::iter::once(0..text.len()).collect(),
            None => finder.secrets_in(path, &text),
        };
        Side::new(text, secrets)
    };
    let name = |prefix, content: &Option<Vec<u8>>| match content {
        Some(_) => header_name(&format!("{prefix}/{path}")),
        None => "/dev/null".to_owned(),
    };
    FileDiff {
        header: format!(
            "--- {}\n+++ {}\n",
            name("a", &change.before),
            name("b", &change.after)
        ),
        hunks: hunks::between(&side(&change.before), &side(&change.after)),
        privacy,
    }
}

/// A path as `git apply` and `patch` read it in a header (`quote_c_style` in Git's `quote.c`).
fn header_name(path: &str) -> String {
    let is_plain = one_line(path) == path && !path.contains(['"', '\\']) && !path.ends_with(' ');
    if is_plain {
        // Without the tab, `patch` ends the name at its first space.
        return [path, if path.contains(' ') { "\t" } else { "" }].concat();
    }
    let escaped = |byte: u8| match byte {
        b'\t' => "\\t".to_owned(),
        b'\n' => "\\n".to_owned(),
        b'\r' => "\\r".to_owned(),
        b'"' | b'\\' => format!("\\{}", char::from(byte)),
        b' '..=b'~' => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    };
    format!("\"{}\"", String::from_iter(path.bytes().map(escaped)))
}

/// A UTF-8 byte-order mark stays, so that the diff applies.
fn shown(bytes: &[u8]) -> String {
    match Encoding::decode(bytes) {
        (text, Encoding::Utf8WithMark) => format!("\u{feff}{text}"),
        (text, _) => text,
    }
}
