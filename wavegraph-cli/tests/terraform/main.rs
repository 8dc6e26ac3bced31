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
