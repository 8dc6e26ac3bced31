//! Terraform platforms with about two dependencies for each node. They need no provider.

use fastrand::Rng;

use super::{Files, earlier};

/// One root module.
pub fn root_module(resources: usize, seed: u64) -> Files {
    let mut rng = Rng::with_seed(seed);
    let resource = |number: usize| {
        let inputs: Vec<_> = earlier(&mut rng, number, 2)
            .iter()
            .map(|other| format!("terraform_data.r{other}.id"))
            .collect();
        format!(
            "resource \"terraform_data\" \"r{number}\" {{\n  input = [{}]\n}}\n\n",
            inputs.join(", ")
        )
    };
    vec![("main.tf".into(), (0..resources).map(resource).collect())]
}

/// Terragrunt units that share one module and one included file.
pub fn terragrunt(units: usize, seed: u64) -> Files {
    let mut rng = Rng::with_seed(seed);
    let module = "variable \"peers\" {}\n\nresource \"terraform_data\" \"this\" {\n  input = var.peers\n}\n\noutput \"id\" {\n  value = terraform_data.this.id\n}\n";
    let mut files = vec![
        (
            "root.hcl".into(),
            "locals {\n  region = \"north\"\n}\n".into(),
        ),
        ("module/main.tf".into(), module.into()),
    ];
    for number in 0..units {
        let others = earlier(&mut rng, number, 2);
        let block = |other| {
            format!(
                "dependency \"u{other}\" {{\n  config_path = \"../u{other}\"\n  mock_outputs = {{ id = \"mock\" }}\n}}\n\n"
            )
        };
        let peers: Vec<_> = others
            .iter()
            .map(|other| format!("dependency.u{other}.outputs.id"))
            .collect();
        let text = format!(
            "include \"root\" {{\n  path = find_in_parent_folders(\"root.hcl\")\n}}\n\nterraform {{\n  source = \"../../module\"\n}}\n\n{}inputs = {{\n  peers = [{}]\n}}\n",
            others.iter().map(block).collect::<String>(),
            peers.join(", "),
        );
        files.push((format!("units/u{number}/terragrunt.hcl"), text));
    }
    files
}

/// One resource with an instance for each entry of a map.
pub(super) fn one_map(entries: usize, _seed: u64) -> Files {
    let entry = |number| format!("    host-{number} = {{ port = {number}, zone = \"north\" }}\n");
    let entries: String = (0..entries).map(entry).collect();
    let resource = "resource \"terraform_data\" \"host\" {\n  for_each = local.hosts\n  input    = each.value.port\n}\n";
    vec![(
        "main.tf".into(),
        format!("locals {{\n  hosts = {{\n{entries}  }}\n}}\n\n{resource}"),
    )]
}
