//! Renders one release with `helm template` and with wavegraph, and says where they differ.

use std::path::Path;

use serde_json::Value;
use wavegraph_render::standalone::helm::{Charts, Request, Templated};
use wavegraph_testkit::{Output, Repo, Tool};

pub struct Helm {
    program: Tool,
    scratch: Repo,
    /// The APIs that `helm template` takes to be served.
    served: Vec<String>,
}

impl Helm {
    pub fn find() -> Option<Helm> {
        let program = wavegraph_testkit::tool("helm")?;
        let scratch = Repo::new([
            (
                "Chart.yaml",
                "{apiVersion: v2, name: probe, version: 1.0.0}",
            ),
            (
                "templates/apis.yaml",
                "served: {{ toJson .Capabilities.APIVersions }}",
            ),
        ]);
        let probed = scratch
            .run(&program, &["template", "."])
            .success()
            .yaml_documents();
        let served = serde_json::from_value(probed[0]["served"].clone()).expect("a list of APIs");
        Some(Helm {
            program,
            scratch,
            served,
        })
    }

    /// Helm's objects, or its complaint.
    pub fn theirs(&self, repository: &Path, request: &Request<'_>) -> Result<Vec<Value>, String> {
        let mut command = self.scratch.command(&self.program);
        command
            .args(["template", request.name])
            .arg(repository.join(request.chart));
        command.args([
            "--namespace",
            request.namespace,
            "--kube-version",
            "1.34.0",
            "--include-crds",
        ]);
        for (index, values) in request.values.iter().enumerate() {
            let file = format!("values-{index}.yaml");
            self.scratch.write(&file, values);
            command.args(["--values", &file]);
        }
        for (name, value) in request.set {
            command.arg(format!("--set={name}={value}"));
        }
        let output = Output::of(&mut command);
        if output.status != 0 {
            return Err(output.stderr);
        }
        // Reading this text as manifests is tested elsewhere; here both sides are read alike.
        let escaped = [
            ("Chart.yaml", "{name: read, version: 1.0.0}"),
            ("crds/all.yaml", &output.stdout),
        ];
        let read = Charts::in_memory(&escaped).template(&Request::default());
        read.refused
            .first()
            .map_or(Ok(read.objects.clone()), |fault| {
                Err(format!("not manifests: {fault}"))
            })
    }

    pub fn ours(&self, charts: &Charts, request: &Request<'_>) -> Templated {
        charts.template(&Request {
            served: Some(&self.served),
            ..*request
        })
    }
}

/// Every leaf of every object, as `Kind/namespace/name path` and its value, sorted.
pub fn leaves(objects: &[Value]) -> Vec<(String, String)> {
    fn walk(value: &Value, path: &str, found: &mut Vec<(String, String)>) {
        match value {
            Value::Object(fields) if !fields.is_empty() => {
                fields
                    .iter()
                    .for_each(|(key, inner)| walk(inner, &format!("{path}.{key}"), found));
            }
            Value::Array(items) if !items.is_empty() => {
                items
                    .iter()
                    .enumerate()
                    .for_each(|(index, inner)| walk(inner, &format!("{path}[{index}]"), found));
            }
            _ => found.push((path.to_owned(), value.to_string())),
        }
    }
    let mut found = Vec::new();
    for object in objects {
        let identity = [
            &object["kind"],
            &object["metadata"]["namespace"],
            &object["metadata"]["name"],
        ];
        walk(
            object,
            &(identity
                .map(|part| part.as_str().unwrap_or_default())
                .join("/")
                + " "),
            &mut found,
        );
    }
    found.sort();
    found
}

/// The leaves that only one side has.
pub fn differences(ours: &[(String, String)], theirs: &[(String, String)]) -> Vec<String> {
    let only =
        |side: &str, these: &[(String, String)], those: &[(String, String)]| -> Vec<String> {
            let lacking = these
                .iter()
                .filter(|leaf| those.binary_search(leaf).is_err());
            lacking
                .map(|(path, value)| format!("{path} = {value} ({side})"))
                .collect()
        };
    let mut found = [only("wavegraph", ours, theirs), only("helm", theirs, ours)].concat();
    if found.is_empty() && ours.len() != theirs.len() {
        found.push("an object is repeated on one side".to_owned());
    }
    found.sort();
    found
}
