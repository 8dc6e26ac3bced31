//! The `.argocd-source` files in a source's directory (`mergeSourceParameters` in
//! `reposerver/repository/repository.go`).

use wavegraph_source::manifest::Problem;
use wavegraph_source::{Node, ReadError, path};

use super::{Request, types};

/// What says where the source is. Argo CD puts these back after the merge.
const FIXED_FIELDS: [&str; 4] = ["chart", "path", "repoURL", "targetRevision"];

/// The source as those files amend it.
pub(super) fn amended_source(request: Request<'_>, directory: &str) -> Result<Node, Problem> {
    let application = request.application;
    let mut names = vec![
        ".argocd-source.yaml".to_owned(),
        format!(".argocd-source-{}.yaml", application.name()),
    ];
    // Outside Argo CD's own namespace, an Application goes by this name (`InstanceName`).
    if let Some(namespace) = application.namespace() {
        names.push(format!(
            ".argocd-source-{namespace}_{}.yaml",
            application.name()
        ));
    }
    let mut source = request.source.node.clone();
    let sources = request.context.sources();
    // A directory that cannot be listed is reported as such, not as a file that it may hold.
    let entries = sources.list(directory);
    names.retain(|name| entries.iter().any(|entry| entry.name == *name));
    for name in names {
        let name = path::child(directory, &name);
        let file = match sources.file(&name) {
            Ok(file) => file,
            Err(ReadError::Missing | ReadError::Directory) => continue,
            Err(error) => {
                return Err(Problem::unreadable(
                    &sources.shown(&name),
                    &error,
                    request.source.path().span,
                ));
            }
        };
        let mut overrides = file.yaml().single()?;
        if overrides.is_null() {
            let message =
                format!("{name} is empty, which Argo CD takes for an invalid patch (delete it)");
            return Err(Problem::refused(message, file.head()));
        }
        types::check_source(&overrides, &name)?;
        for key in FIXED_FIELDS {
            overrides.remove(key);
        }
        amend(&mut source, &overrides, false);
    }
    Ok(source)
}

/// A JSON merge patch, whose result is decoded over the old source. So a null takes nothing away,
/// except within `valuesObject`, which is decoded whole.
fn amend(target: &mut Node, changes: &Node, null_removes: bool) {
    for entry in changes.entries() {
        if entry.value.is_mapping() && target.field(&entry.key).is_mapping() {
            amend(
                target.slot(&entry.key),
                &entry.value,
                null_removes || entry.key == "valuesObject",
            );
        } else if !entry.value.is_null() {
            target.set(&entry.key, entry.value.clone());
        } else if null_removes {
            target.remove(&entry.key);
        }
    }
}
