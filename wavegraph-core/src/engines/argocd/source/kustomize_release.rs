//! Which release of kustomize builds a source.
//!
//! The installation is searched for as text, because the phase that holds it may be rendered later.
//! What is found that way only ever excuses a refusal.

use std::sync::LazyLock;

use regex::Regex;
use wavegraph_render::kustomize::Release as Kustomize;
use wavegraph_source::Sources;
use wavegraph_source::manifest::Rendered;

use super::is_refused;
use crate::config::Release;
use crate::engines::Context;
use crate::engines::argocd::model::KustomizeOptions;

/// Each release of Argo CD that brought another kustomize (`hack/tool-versions.sh` at its tag).
const BUNDLED: [(Release, Kustomize); 13] = [
    (Release(0, 0), Kustomize(3, 6)),
    (Release(1, 8), Kustomize(3, 8)),
    (Release(2, 0), Kustomize(3, 9)),
    (Release(2, 1), Kustomize(4, 2)),
    (Release(2, 3), Kustomize(4, 4)),
    (Release(2, 5), LAST_OF_FOUR),
    (Release(2, 7), Kustomize(5, 0)),
    (Release(2, 8), Kustomize(5, 1)),
    (Release(2, 9), Kustomize(5, 2)),
    (Release(2, 12), Kustomize(5, 4)),
    (Release(3, 0), Kustomize(5, 6)),
    (Release(3, 1), Kustomize(5, 7)),
    (Release(3, 3), Kustomize(5, 8)),
];

/// It accepts nearly all that any other release accepts and the newest refuses.
const LAST_OF_FOUR: Kustomize = Kustomize(4, 5);

/// Where the bundled program lies in Argo CD's image. KSOPS, for one, is installed over it.
const PROGRAM_PATH: &str = "/usr/local/bin/kustomize";

/// A version of Argo CD in its image, in an entry of a kustomization's `images`, or in the URL of its
/// manifests.
static VERSION: LazyLock<Regex> = LazyLock::new(|| {
    let image = r#"argoproj/argocd(?::|\s+(?:newName:.*\s+)?newTag:\s*["']?)"#;
    let url = r"argoproj/argo-cd(?:/|[^\s?]*\?ref=)";
    Regex::new(&format!(r"(?:{image}|{url})v(\d+\.\d+)")).expect("the pattern is valid")
});

/// Builds with the release that the source or the config names, and else with the newest.
pub(super) fn build(
    context: &Context,
    options: KustomizeOptions<'_>,
    build_with: impl Fn(Kustomize) -> Rendered,
) -> Rendered {
    let sources = context.sources();
    if let Some(named) = options.version().and_then(named_release) {
        return build_with(named);
    }
    // A version under another name, such as `legacy`, may be any release.
    let is_custom = options.version().is_some();
    let configured = context.config.versions.argocd.filter(|_| !is_custom);
    let likeliest = configured.map_or(Kustomize::NEWEST, bundled_with);
    let built = build_with(likeliest);
    if !is_refused(&built) {
        return built;
    }
    let is_replaced = || !sources.manifests_mentioning(PROGRAM_PATH).is_empty();
    let installed = || installed_release(sources).map(bundled_with);
    let other = match configured {
        None if is_custom => Some(LAST_OF_FOUR),
        None => context.renderer.kustomizations.installed_release(installed),
        Some(_) => Some(Kustomize::NEWEST),
    };
    match other
        .filter(|&release| release != likeliest)
        .map(build_with)
    {
        Some(other) if !is_refused(&other) && (configured.is_none() || is_replaced()) => other,
        _ => built,
    }
}

/// A version is registered under any name, but by custom that is its number.
fn named_release(name: &str) -> Option<Kustomize> {
    let Release(major, minor) = Release::parse(name).filter(|_| name.contains('.'))?;
    (major >= 3).then_some(Kustomize(major, minor))
}

fn bundled_with(argo_cd: Release) -> Kustomize {
    let bundled = BUNDLED.iter().rfind(|(since, _)| *since <= argo_cd);
    bundled.map_or(Kustomize::NEWEST, |(_, kustomize)| *kustomize)
}

/// The newest Argo CD whose image or manifests the repository names.
fn installed_release(sources: &Sources) -> Option<Release> {
    let files = sources.manifests_mentioning("argoproj/argo");
    let versions = files
        .iter()
        .flat_map(|file| VERSION.captures_iter(&file.text));
    versions.filter_map(|found| Release::parse(&found[1])).max()
}
