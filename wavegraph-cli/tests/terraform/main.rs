//! Terraform, Terragrunt and Terramate, end to end.

mod atmos;
mod blame;
mod computed;
mod first_plan;
mod fix;
mod handover;
mod limits;
mod links;
mod loading;
mod one_state;
mod order;
mod own_objects;
mod pipelines;
mod plan_formats;
mod races;
mod shared_state;
mod terragrunt;
mod unknown_values;

/// A `terraform` block that keeps the state under `key` in the bucket `states`.
fn backend(key: &str) -> String {
    format!("terraform {{\n backend \"s3\" {{\n bucket = \"states\"\n key = \"{key}\"\n }}\n}}\n")
}

/// A data source called `key` that reads the state under that key.
fn remote_state(key: &str) -> String {
    format!(
        "data \"terraform_remote_state\" \"{key}\" {{\n backend = \"s3\"\n config = {{ bucket = \"states\", key = \"{key}\" }}\n}}\n"
    )
}

/// The chart `operator` has the CRD of the object in the chart `widget`.
const CHARTS: &str = "
    -- charts/operator/Chart.yaml --
    {apiVersion: v2, name: operator, version: 1.0.0}
    -- charts/operator/crds/widget.yaml --
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: widgets.acme.example}
    spec:
      group: acme.example
      scope: Cluster
      names: {kind: Widget, plural: widgets}
      versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
    -- charts/widget/Chart.yaml --
    {apiVersion: v2, name: widget, version: 1.0.0}
    -- charts/widget/templates/widget.yaml --
    {apiVersion: acme.example/v1, kind: Widget, metadata: {name: charted}}
";
