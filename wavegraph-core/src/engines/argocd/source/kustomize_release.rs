//! Which release of kustomize builds a source.
//!
//! The installation is searched for as text, because the phase that holds it may be rendered later.
//! What is found that way only ever excuses a refusal.

use wavegraph_render::kustomize::Release as Kustomize;
use wavegraph_source::Sources;
use wavegraph_source::manifest::{ProblemKind, Rendered};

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

/// What comes before the version in Argo CD's image, and in the URL of its manifests.
const VERSION_MARKERS: [&str; 2] = ["argoproj/argocd:v", "argoproj/argo-cd/v"];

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
    let other = build_with(if likeliest == Kustomize::NEWEST {
        LAST_OF_FOUR
    } else {
        Kustomize::NEWEST
    });
    let may_be_other = || match configured {
        None => {
            is_custom
                || installed_release(sources).is_some_and(|it| bundled_with(it) <= LAST_OF_FOUR)
        }
        Some(_) => {
            likeliest != Kustomize::NEWEST && !sources.manifests_mentioning(PROGRAM_PATH).is_empty()
        }
    };
    if !is_refused(&other) && may_be_other() {
        other
    } else {
        built
    }
}

fn is_refused(rendered: &Rendered) -> bool {
    rendered
        .problems
        .iter()
        .any(|problem| problem.kind == ProblemKind::Refused)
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
    let mut newest = None;
    for marker in VERSION_MARKERS {
        for file in sources.manifests_mentioning(marker) {
            for after in file.text.split(marker).skip(1) {
                let number = after
                    .split(|it: char| !it.is_ascii_digit() && it != '.')
                    .next();
                newest = newest.max(number.and_then(Release::parse));
            }
        }
    }
    newest
}
