//! Commands that print what one source of an Application holds, as Argo CD would render it.

use indexmap::IndexSet;
use serde_json::{Value as Json, json};
use wavegraph_render::kustomize;
use wavegraph_source::yaml::YamlError;
use wavegraph_source::{Node, path, yaml};

use super::redaction::{is_private, redact};
use crate::engines::argocd::Application;
use crate::engines::argocd::model::{HelmOptions, HelmParameter, Source};
use crate::runbook::context::RunbookContext;
use crate::runbook::shell::{Shell, sh};

pub(super) enum Manifests {
    Printed(Shell),
    Files(Vec<String>),
}

/// A chart, as `helm template` is told of it.
struct Chart<'a> {
    /// The options that find it.
    options: Shell,
    /// Its name, URL or path.
    argument: Shell,
    /// Its directory, if it is in this repository.
    directory: Option<&'a str>,
}

/// `None` where only Argo CD can render the source: a plugin, another repository, or a setting that
/// no command line has.
pub(super) fn manifests(
    context: &RunbookContext<'_>,
    application: &Application,
    source: Source<'_>,
) -> Option<Manifests> {
    let sources = context.analysis.sources();
    if source.has_plugin() {
        return None;
    }
    if let Some(chart) = remote_chart(source) {
        return helm_template(context, application, source, chart).map(Manifests::Printed);
    }
    let directory =
        local_path(context, source, source.path().str()).filter(|it| sources.is_directory(it))?;
    let has_overrides = sources
        .list(&directory)
        .iter()
        .any(|entry| entry.name.starts_with(".argocd-source"));
    if has_overrides || !source.kustomize().node.entries().is_empty() {
        return None;
    }
    if kustomize::file_in(sources, &directory).is_some() {
        return Some(Manifests::Printed(crate::runbook::kustomize::build(
            sources, &directory,
        )));
    }
    if sources.is_file(&path::child(&directory, "Chart.yaml")) {
        let chart = Chart {
            options: sh!("--dependency-update"),
            argument: Shell::path(&directory),
            directory: Some(&directory),
        };
        return helm_template(context, application, source, chart).map(Manifests::Printed);
    }
    // The objects show which files `recurse`, `include` and `exclude` have chosen.
    let files: IndexSet<_> = context
        .objects(application.phase)
        .iter()
        .filter_map(|placed| context.file(placed.object.span()))
        .filter(|file| path::within(&directory, file).is_some())
        .collect();
    (!files.is_empty()).then(|| Manifests::Files(files.into_iter().collect()))
}

/// The source's chart, if that is in a Helm or OCI repository.
fn remote_chart(source: Source<'_>) -> Option<Chart<'static>> {
    let url = source.repo_url().str().trim_end_matches('/');
    // A login in the URL must not be printed.
    if url.contains('@') {
        return None;
    }
    let version = source.revision();
    let mut options = Shell::default();
    if !version.is_empty() {
        options = sh!("--version={}", version.as_ref());
    }
    let registry = url.strip_prefix("oci://");
    let argument = match source.chart().non_empty() {
        None if registry.is_some() => sh!("{}", url),
        None => return None,
        Some(name) if registry.is_none() && url.contains("://") => {
            options = sh!("--repo={}", url).with([options]);
            sh!("{}", name)
        }
        Some(name) => sh!("{}", format!("oci://{}/{name}", registry.unwrap_or(url))),
    };
    Some(Chart {
        options,
        argument,
        directory: None,
    })
}

/// A path from the top of the source's repository, if that is this one.
fn local_path(context: &RunbookContext<'_>, source: Source<'_>, written: &str) -> Option<String> {
    let top = context
        .analysis
        .context
        .repositories
        .checkout(source.repo_url().str())?;
    path::join(&top, written.trim_start_matches('/')).filter(|place| path::top(place).is_empty())
}

/// `None` if the command could not be given the values that Argo CD would use.
fn helm_template(
    context: &RunbookContext<'_>,
    application: &Application,
    source: Source<'_>,
    chart: Chart<'_>,
) -> Option<Shell> {
    let helm = source.helm();
    let destination = application.spec().destination();
    let namespace = helm.namespace().or(destination.namespace().non_empty());
    let mut words = vec![
        sh!(
            "helm template --skip-tests --namespace={}",
            namespace.unwrap_or("default")
        ),
        chart.options,
    ];
    if !helm.skip_crds() {
        words.push(sh!("--include-crds"));
    }
    for written in helm.value_files().iter().filter_map(Node::as_str) {
        match values_file(context, application, source, chart.directory, written) {
            Some(file) => words.push(sh!("--values={}", Shell::path(&file))),
            None if helm.ignore_missing_value_files() && !written.contains('*') => {}
            // Helm reads a remote chart's own values anyway.
            None if chart.directory.is_none() && written == "values.yaml" => {}
            None => return None,
        }
    }
    let Ok(inline) = inline_values(context, helm) else {
        // A command without them would install something else.
        return None;
    };
    if inline.is_some() {
        words.push(sh!("--values=-"));
    }
    for parameter in helm.parameters().iter() {
        if !is_private(parameter.name()) {
            words.push(set_option(parameter)?);
        }
    }
    for parameter in helm.file_parameters().iter() {
        let file = values_file(
            context,
            application,
            source,
            chart.directory,
            parameter.path().str(),
        )?;
        words.push(sh!(
            "--set-file={}",
            format!("{}=./{file}", parameter.name())
        ));
    }
    let release = helm.release_name().unwrap_or(application.object.name());
    words.push(sh!("-- {} {}", release, chart.argument));
    words.extend(inline.map(|values| sh!("<<<{}", values.to_string())));
    Some(Shell::words(words))
}

/// `None` if the value uses a variable that only Argo CD sets.
fn set_option(parameter: HelmParameter<'_>) -> Option<Shell> {
    let value = parameter.value().text().unwrap_or_default();
    if value.contains("ARGOCD_") {
        return None;
    }
    let is_list = value.starts_with('{') && value.ends_with('}');
    let value = if is_list {
        value.into_owned()
    } else {
        value.replace("\\,", ",").replace(',', "\\,")
    };
    let option = if parameter.force_string() {
        "set-string"
    } else {
        "set"
    };
    Some(sh!(
        "--{}={}",
        option,
        format!("{}={value}", parameter.name())
    ))
}

/// The file here that `written` names: in another source (`$name/…`), from the top, or beside the chart.
fn values_file(
    context: &RunbookContext<'_>,
    application: &Application,
    source: Source<'_>,
    directory: Option<&str>,
    written: &str,
) -> Option<String> {
    let file = match written
        .strip_prefix('$')
        .and_then(|rest| rest.split_once('/'))
    {
        Some((name, inside)) => {
            let other = application
                .spec()
                .sources()
                .find(|other| other.reference() == name)?;
            local_path(context, other, inside)?
        }
        None if written.starts_with('/') => local_path(context, source, written)?,
        None => path::join(directory?, written)?,
    };
    context.analysis.sources().is_file(&file).then_some(file)
}

/// The values in the Application itself, if it has any, without the private ones.
fn inline_values(
    context: &RunbookContext<'_>,
    helm: HelmOptions<'_>,
) -> Result<Option<Json>, YamlError> {
    let written = helm.inline_values();
    let mut values = match written.as_str() {
        Some(_) => json!(yaml::parse_embedded(context.analysis.sources(), written).merged()?),
        None => json!(written),
    };
    redact(&mut values);
    Ok(values.is_object().then_some(values))
}
