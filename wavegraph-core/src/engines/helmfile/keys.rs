//! The keys that helmfile knows. It parses strictly, and runs nothing if there is any other.
//!
//! They are those of `ReleaseSetSpec`, `HelmSpec` and `ReleaseSpec` in `pkg/state/state.go` of helmfile
//! 1.7, with the few that earlier versions had.

use wavegraph_graph::{did_you_mean, holds_variable};
use wavegraph_source::Node;
use wavegraph_source::manifest::Problem;

use super::model::StateSpec;

const TOP: &str = "\
    apiVersions bases chart charts commonLabels context defaultInherit environments helmBinary \
    helmDefaults helmfiles hooks kubeContext kubeVersion kustomizeBinary llm lockFilePath \
    missingFileHandler missingFileHandlerConfig namespace releases repositories templates values";

const DEFAULTS: &str = "\
    args atomic cascade cleanupOnFail createNamespace deleteTimeout deleteWait devel diffArgs \
    disableAutoDetectedKubeVersionForDiff disableOpenAPIValidation disableValidation enableDNS force \
    forceConflicts helmStuckGrace historyMax insecureSkipTLSVerify keyring kubeContext plainHttp \
    postRenderer postRendererArgs recreatePods reuseValues rollbackOnFailure serverSide skipCRDs \
    skipDeps skipRefresh skipSchemaValidation suppressOutputLineRegex syncArgs syncReleaseLabels \
    takeOwnership templateArgs tillerNamespace tillerless timeout tls tlsCACert tlsCert tlsKey trackMode \
    verify wait waitForJobs waitRetries";

const RELEASE: &str = "\
    adopt apiVersions atomic cascade chart chartPath cleanupOnFail condition conditionTemplate \
    createNamespace deleteTimeout deleteWait dependencies description devel directory \
    disableAutoDetectedKubeVersionForDiff disableOpenAPIValidation disableValidation \
    disableValidationOnInstall enableDNS env force forceConflicts forceGoGetter forceNamespace \
    helmStuckGrace historyMax hooks inherit insecureSkipTLSVerify installed installedTemplate \
    jsonPatches keyring kubeContext kubeVersion kubedogBurst kubedogQPS labels missingFileHandler \
    missingFileHandlerConfig name namespace needs plainHttp postRenderer postRendererArgs recreatePods \
    reuseValues rollbackOnFailure secrets serverSide set setString setTemplate skipDeps skipKinds \
    skipRefresh skipSchemaValidation strategicMergePatches suppressDiff suppressOutputLineRegex \
    syncReleaseLabels takeOwnership tillerNamespace tillerless timeout tls tlsCACert tlsCert tlsKey \
    trackFailOnError trackFailedLogs trackKinds trackLogs trackMode trackResources trackTimeout \
    transformers unitTests updateStrategy values valuesPathPrefix valuesTemplate verify verifyTemplate \
    version wait waitForJobs waitRetries waitTemplate";

/// The first key of a helmfile that helmfile does not know.
pub(super) fn refusal(state: StateSpec<'_>) -> Option<Problem> {
    let templates = state.templates().entries().iter().map(|entry| &entry.value);
    let mut releases = templates.chain(state.releases().node.items());
    unknown_key(state.node, TOP, "a helmfile")
        .or_else(|| unknown_key(state.helm_defaults().node, DEFAULTS, "`helmDefaults`"))
        .or_else(|| releases.find_map(|release| unknown_key(release, RELEASE, "a release")))
}

fn unknown_key(mapping: &Node, known: &'static str, place: &str) -> Option<Problem> {
    let mut entries = mapping.entries().iter();
    let entry = entries.find(|entry| !lists(known, &entry.key) && !holds_variable(&entry.key))?;
    let key = entry.key.as_str();
    let hint = if lists(DEFAULTS, key) {
        "; it belongs in `helmDefaults`".to_owned()
    } else if lists(RELEASE, key) {
        "; it belongs in a release".to_owned()
    } else {
        did_you_mean(key, known.split(' '))
    };
    let span = entry.value.span.or(mapping.span);
    let message = format!("helmfile knows no key `{key}` in {place}{hint}");
    Some(Problem::refused(message, span))
}

fn lists(known: &str, key: &str) -> bool {
    known.split(' ').any(|listed| listed == key)
}
