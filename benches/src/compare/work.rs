//! The rendering that a repository calls for, so that the usual tools can repeat it.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::Value;

use super::Subject;
use crate::Result;

/// One run of `helm template`.
pub(super) struct Release {
    chart: String,
    name: String,
    namespace: String,
    /// From the top of the repository.
    value_files: Vec<String>,
    /// YAML, which beats the files.
    pub(super) inline_values: String,
    /// Each is `name=value`, and beats all other values.
    parameters: Vec<String>,
}

impl Release {
    /// `inline_values` is the file to which they were written.
    pub(super) fn arguments(&self, inline_values: &Path) -> Vec<String> {
        let mut arguments = vec!["template".to_owned(), "--include-crds".to_owned()];
        for file in &self.value_files {
            arguments.push(format!("--values={file}"));
        }
        arguments.push(format!("--values={}", inline_values.display()));
        for parameter in &self.parameters {
            arguments.push(format!("--set={parameter}"));
        }
        arguments.push(format!("--namespace={}", self.namespace));
        arguments.extend([
            "--".to_owned(),
            self.name.clone(),
            format!("./{}", self.chart),
        ]);
        arguments
    }
}

/// The releases that Argo CD Applications make of the repository's own charts.
pub(super) fn releases(subject: &Subject) -> Result<Vec<Release>> {
    let mut releases = Vec::new();
    for application in manifests(subject, "argoproj.io/", "Application")? {
        let spec = &application["spec"];
        for source in items(&spec["sources"]).iter().chain([&spec["source"]]) {
            releases.extend(release(&subject.directory, &application, source));
        }
    }
    Ok(releases)
}

fn release(repository: &Path, application: &Value, source: &Value) -> Option<Release> {
    let chart = source["path"].as_str()?;
    if !repository.join(chart).join("Chart.yaml").is_file() {
        return None;
    }
    let helm = &source["helm"];
    let mut value_files = Vec::new();
    for file in items(&helm["valueFiles"]) {
        let file = format!("{chart}/{}", file.as_str()?);
        if repository.join(&file).is_file() {
            value_files.push(file);
        }
    }
    let mut parameters = Vec::new();
    for parameter in items(&helm["parameters"]) {
        parameters.push(format!(
            "{}={}",
            parameter["name"].as_str()?,
            parameter["value"].as_str()?
        ));
    }
    let inline_values = match &helm["valuesObject"] {
        Value::Null => helm["values"].as_str().unwrap_or("{}").to_owned(),
        object => object.to_string(),
    };
    let name = helm["releaseName"]
        .as_str()
        .or(application["metadata"]["name"].as_str())?;
    let namespace = application["spec"]["destination"]["namespace"]
        .as_str()
        .unwrap_or("default");
    Some(Release {
        chart: chart.to_owned(),
        name: name.to_owned(),
        namespace: namespace.to_owned(),
        value_files,
        inline_values,
        parameters,
    })
}

/// The paths of Flux Kustomizations that have a kustomization file.
pub(super) fn kustomizations(subject: &Subject) -> Result<BTreeSet<String>> {
    let mut paths = BTreeSet::new();
    for unit in manifests(subject, "kustomize.toolkit.fluxcd.io/", "Kustomization")? {
        let path = unit["spec"]["path"].as_str().unwrap_or(".");
        let directory = subject.directory.join(path);
        let names = ["kustomization.yaml", "kustomization.yml", "Kustomization"];
        if names.iter().any(|name| directory.join(name).is_file()) {
            paths.insert(path.trim_start_matches("./").to_owned());
        }
    }
    Ok(paths)
}

fn manifests(subject: &Subject, group: &str, kind: &str) -> Result<Vec<Value>> {
    let mut manifests = Vec::new();
    for object in subject.platform.objects() {
        if object.api_version.starts_with(group) && object.kind == kind {
            manifests.push(serde_json::from_str(&object.manifest())?);
        }
    }
    Ok(manifests)
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}
