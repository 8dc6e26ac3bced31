//! Guesses which URLs mean this checkout. A copy or a fork has no Git remote that says so, but a
//! root Application that names a path which exists here very likely reads this repository.

use wavegraph_source::manifest::Object;
use wavegraph_source::path;

use super::{Tool, tool_for};
use crate::engines::Context;
use crate::engines::argocd::application_set;
use crate::engines::argocd::model::{ApplicationSetSpec, ApplicationSpec, Source};

/// Takes for this checkout each URL that a root Application or ApplicationSet uses with something
/// that exists here.
pub(in crate::engines::argocd) fn adopt_urls(context: &Context, definition: &Object) {
    let spec = ApplicationSpec::of_object(definition);
    for source in spec.sources().filter(|source| !source.names_chart()) {
        if reads_top_of_checkout(context, definition, source)
            || exists_below_top(context, source.path().str())
            || lends_existing_file(context, spec, source)
        {
            context.repositories.adopt(source.repo_url().str());
        }
    }
    application_set::adopt_urls(context, ApplicationSetSpec::of_object(definition));
}

/// The path `.` exists in every repository, so it is evidence only if this checkout's URL is unknown,
/// and rendering its top could yield `definition` itself.
fn reads_top_of_checkout(context: &Context, definition: &Object, source: Source<'_>) -> bool {
    let directory = source
        .path()
        .non_empty()
        .and_then(|written| path::join("", written));
    if directory.as_deref() != Some("") || context.repositories.knows_own_url() {
        return false;
    }
    let file = context.sources().file_of(definition.span());
    source.directory().recurse()
        || file.is_some_and(|file| !file.path.contains('/'))
        || tool_for(context, "") != Tool::Directory
}

/// Whether a source takes a values file from `lender`, as `$name/file`, that exists here.
fn lends_existing_file(context: &Context, spec: ApplicationSpec<'_>, lender: Source<'_>) -> bool {
    let prefix = format!("${}/", lender.reference());
    spec.sources()
        .flat_map(|source| source.helm().value_files())
        .filter_map(|entry| entry.str().strip_prefix(&prefix))
        .any(|file| exists_below_top(context, file))
}

fn exists_below_top(context: &Context, written: &str) -> bool {
    path::join("", written)
        .is_some_and(|inside| !inside.is_empty() && context.sources().resolve(&inside).is_ok())
}
