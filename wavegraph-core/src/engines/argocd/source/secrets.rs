//! helm-secrets, the Helm plugin that decrypts values files. SOPS leaves their keys readable, and the
//! values stay as their ciphertext.
//!
//! It follows `scripts/commands/downloader.sh` in <https://github.com/jkroepke/helm-secrets>.

use wavegraph_source::manifest::Problem;
use wavegraph_source::{Node, SourceFile};

/// Stands for a value that only a secret store knows.
pub(super) const UNKNOWN_VALUE: &str = "ENC[AES256_GCM,data:,type:str]";

/// What a URL of helm-secrets names.
#[derive(Debug, PartialEq)]
pub(super) enum Reference<'a> {
    File {
        /// From the directory in which Helm runs, which is the chart's.
        path: &'a str,
        may_be_missing: bool,
    },
    /// A value in a secret store.
    Literal,
    /// A URL that imports a key, but names no file after it.
    Incomplete,
}

impl<'a> Reference<'a> {
    /// Reads `SCHEME://[?][BACKEND!][KEY?]FILE`. `None` if the scheme is not one of helm-secrets.
    pub(super) fn parse(url: &'a str) -> Option<Reference<'a>> {
        let (scheme, rest) = url.split_once("://")?;
        let has_key = match scheme.strip_prefix("secrets")? {
            "" => false,
            "+literal" => return Some(Reference::Literal),
            "+gpg-import" | "+gpg-import-kubernetes" | "+age-import" | "+age-import-kubernetes" => {
                true
            }
            _ => return None,
        };
        let may_be_missing = rest.starts_with('?');
        let rest = rest.strip_prefix('?').unwrap_or(rest);
        let rest = rest.split_once('!').map_or(rest, |(_backend, rest)| rest);
        let path = match rest.split_once('?') {
            _ if !has_key => rest,
            Some((_key, path)) => path,
            None => return Some(Reference::Incomplete),
        };
        Some(Reference::File {
            path,
            may_be_missing,
        })
    }
}

/// The values in a file, without the notes that SOPS adds. A plain path may name such a file too, since
/// helm-secrets can be installed in Helm's place.
pub(super) fn values_in(file: &SourceFile, entry: &Node) -> Result<Node, Problem> {
    let mut values = file.yaml().merged()?;
    if values.at("sops.mac").is_null() {
        return Ok(values);
    }
    values.remove("sops");
    // SOPS writes what it took for a binary file as JSON, with all of it under `data`.
    let is_one_value = values.entries().len() == 1 && values.field("data").as_str().is_some();
    if is_one_value && file.text.trim_start().starts_with('{') && !file.path.ends_with(".json") {
        let reason = format!(
            "the values file {} is encrypted as a whole, its keys too",
            entry.str()
        );
        return Err(Problem::unread(reason, entry.span));
    }
    Ok(values)
}
