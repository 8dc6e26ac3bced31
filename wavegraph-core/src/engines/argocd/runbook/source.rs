//! Commands that print what one source of an Application holds, as Argo CD would render it.

use serde_json::Value as Json;
use wavegraph_render::kustomize;
use wavegraph_source::{Node, path, yaml};

use crate::engines::argocd::Application;
use crate::runbook::shell::{Shell, sh};
use crate::runbook::site::RunbookContext;

/// A value whose path has one of these words is not printed. Argo CD sets it once it manages itself.
const PRIVATE_WORDS: [&str; 6] = [
    "password",
    "secret",
    "token",
    "privatekey",
    "credential",
    "clientcertkey",
];

pub(super) enum Manifests {
    Printed(Shell),
    Files(Vec<String>),
}

/// `None` where only Argo CD can render the source: a plugin, another repository, or a setting that
/// no command line has.
pub(super) fn manifests(
    site: &RunbookContext<'_>,
    application: &Application,
    source: &Node,
) -> Option<Manifests> {
    let sources = site.analysis.sources();
    if source.get("plugin").is_some() {
        return None;
    }
    if let Some(chart) = remote_chart(source) {
        return template(site, application, source, chart, None).map(Manifests::Printed);
    }
    let directory = local_path(site, source, source.field("path").str())
        .filter(|it| sources.is_directory(it))?;
    let overrides = sources
        .list(&directory)
        .iter()
        .any(|entry| entry.name.starts_with(".argocd-source"));
    if overrides || !source.field("kustomize").entries().is_empty() {
        return None;
    }
    if kustomize::file_in(sources, &directory).is_some() {
        return Some(Manifests::Printed(crate::runbook::kustomize::build(
            sources, &directory,
        )));
    }
    if sources.is_file(&path::child(&directory, "Chart.yaml")) {
        let chart = (sh!("--dependency-update"), Shell::path(&directory));
        return template(site, application, source, chart, Some(&directory))
            .map(Manifests::Printed);
    }
    // The objects show which files `recurse`, `include` and `exclude` have chosen.
    let files = site
        .objects(application.phase)
        .iter()
        .filter_map(|placed| site.file(placed.object.span()));
    let files: indexmap::IndexSet<_> = files
        .filter(|file| path::within(&directory, file).is_some())
        .collect();
    (!files.is_empty()).then(|| Manifests::Files(files.into_iter().collect()))
}

/// The options that find a chart in a Helm or OCI repository, and its name there.
fn remote_chart(source: &Node) -> Option<(Shell, Shell)> {
    let url = source.field("repoURL").str().trim_end_matches('/');
    let version = source
        .field("targetRevision")
        .text()
        .filter(|version| !version.is_empty());
    let version = version
        .map(|version| sh!("--version={}", version.as_ref()))
        .unwrap_or_default();
    match (
        source.field("chart").non_empty(),
        url.strip_prefix("oci://"),
    ) {
        // A login in the URL must not be printed.
        _ if url.contains('@') => None,
        (None, Some(_)) => Some((version, sh!("{}", url))),
        (Some(name), None) if url.contains("://") => {
            Some((sh!("--repo={}", url).with([version]), sh!("{}", name)))
        }
        (Some(name), registry) => Some((
            version,
            sh!("{}", format!("oci://{}/{name}", registry.unwrap_or(url))),
        )),
        (None, None) => None,
    }
}

/// A path from the top of the source's repository, if that is this one.
fn local_path(site: &RunbookContext<'_>, source: &Node, written: &str) -> Option<String> {
    let top = site
        .analysis
        .context
        .repositories
        .checkout(source.field("repoURL").str())?;
    path::join(&top, written.trim_start_matches('/')).filter(|place| path::top(place).is_empty())
}

fn template(
    site: &RunbookContext<'_>,
    application: &Application,
    source: &Node,
    (options, chart): (Shell, Shell),
    directory: Option<&str>,
) -> Option<Shell> {
    let (helm, object) = (source.field("helm"), &application.object);
    let namespace = helm
        .field("namespace")
        .non_empty()
        .or(object.spec().at("destination.namespace").non_empty());
    let mut words = vec![
        sh!(
            "helm template --skip-tests --namespace={}",
            namespace.unwrap_or("default")
        ),
        options,
    ];
    words.extend((!helm.field("skipCrds").is_true()).then(|| sh!("--include-crds")));
    let locate = |written: &str| values_file(site, application, source, directory, written);
    for written in helm.field("valueFiles").strings() {
        match locate(written) {
            Some(file) => words.push(sh!("--values={}", Shell::path(&file))),
            None if helm.field("ignoreMissingValueFiles").is_true() && !written.contains('*') => {}
            None if directory.is_none() && written == "values.yaml" => {}
            None => return None,
        }
    }
    let inline = inline_values(site, helm)?;
    words.extend(inline.is_some().then(|| sh!("--values=-")));
    for parameter in helm
        .field("parameters")
        .items()
        .iter()
        .filter(|it| !is_private(it.field("name").str()))
    {
        let (name, value) = (
            parameter.field("name").str(),
            parameter.field("value").text().unwrap_or_default(),
        );
        if value.contains("ARGOCD_") {
            return None;
        }
        let is_list = value.starts_with('{') && value.ends_with('}');
        let value = if is_list {
            value.into_owned()
        } else {
            value.replace("\\,", ",").replace(',', "\\,")
        };
        let option = if parameter.field("forceString").is_true() {
            "set-string"
        } else {
            "set"
        };
        words.push(sh!("--{}={}", option, format!("{name}={value}")));
    }
    for parameter in helm.field("fileParameters").items() {
        let file = locate(parameter.field("path").str())?;
        words.push(sh!(
            "--set-file={}",
            format!("{}=./{file}", parameter.field("name").str())
        ));
    }
    words.push(sh!(
        "-- {} {}",
        helm.field("releaseName")
            .non_empty()
            .unwrap_or(object.name()),
        chart
    ));
    words.extend(inline.map(|values| sh!("<<<{}", values.to_string())));
    Some(Shell::words(words))
}

fn values_file(
    site: &RunbookContext<'_>,
    application: &Application,
    source: &Node,
    directory: Option<&str>,
    written: &str,
) -> Option<String> {
    let file = match written
        .strip_prefix('$')
        .and_then(|rest| rest.split_once('/'))
    {
        Some((name, inside)) => {
            let other = application
                .sources()
                .iter()
                .find(|other| other.field("ref").str() == name)?;
            local_path(site, other, inside)?
        }
        None if written.starts_with('/') => local_path(site, source, written)?,
        None => path::join(directory?, written)?,
    };
    site.analysis.sources().is_file(&file).then_some(file)
}

/// The outer `None` is for values that cannot be parsed.
fn inline_values(site: &RunbookContext<'_>, helm: &Node) -> Option<Option<Json>> {
    let written = helm
        .get("valuesObject")
        .filter(|it| it.is_mapping())
        .unwrap_or(helm.field("values"));
    let values = match written.as_str() {
        Some(_) => yaml::parse_embedded(site.analysis.sources(), written)
            .merged()
            .ok()?,
        None => written.clone(),
    };
    let mut values = serde_json::to_value(&values).ok()?;
    drop_private(&mut values, false);
    Some(values.is_object().then_some(values))
}

fn is_private(key: &str) -> bool {
    PRIVATE_WORDS
        .iter()
        .any(|word| key.to_lowercase().contains(word))
}

/// Removes texts under a private key, and whole Secrets. Switches and numbers stay.
fn drop_private(value: &mut Json, is_under_private_key: bool) {
    match value {
        Json::Object(entries) => entries.retain(|key, inner| {
            // A health script's key names a kind, such as ExternalSecret.
            let is_hidden =
                is_under_private_key || is_private(key) && !key.starts_with("resource.");
            drop_private(inner, is_hidden);
            let is_switch = inner.is_boolean() || inner.is_number();
            !is_hidden || is_switch || inner.as_object().is_some_and(|rest| !rest.is_empty())
        }),
        Json::Array(items) => {
            items.retain(|item| {
                item["kind"] != "Secret"
                    && !item
                        .as_str()
                        .is_some_and(|text| text.contains("kind: Secret"))
            });
            items.iter_mut().for_each(drop_literal_credentials);
        }
        _ => {}
    }
}

/// An item of a list, such as a volume or a variable, is of no use in part. So only a variable's
/// private value is emptied, and references to Secrets stay.
fn drop_literal_credentials(item: &mut Json) {
    if item["name"].as_str().is_some_and(is_private) && item["value"].is_string() {
        item["value"] = Json::from("");
    }
}
