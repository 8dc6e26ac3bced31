//! Making sure that commands reach the right cluster.

use wavegraph_graph::events::ClusterId;
use wavegraph_source::Span;

use super::Writer;
use crate::engines::terraform::{ItemId, State};
use crate::runbook::shell::{Shell, sh};
use crate::runbook::{Instruction, InstructionKind, prose};

/// Where repositories keep what makes their machines into a cluster.
const NODE_DIRECTORIES: [&str; 5] = ["talos", "ansible", "kubespray", "metal", "k0s"];

impl Writer<'_> {
    /// What comes before the first command for a cluster; nothing after that.
    pub(super) fn connect(&mut self, cluster: ClusterId) -> Option<Instruction> {
        if !self.connected.insert(cluster) {
            return None;
        }
        let (site, name) = (self.site, self.site.cluster_name(cluster));
        let variable = site.kubeconfig_variable(cluster);
        if let Some(variable) = &variable {
            self.require(
                format!("`{variable}`, set to the path of a kubeconfig for {name}"),
                &[],
                Span::NONE,
            );
        }
        let show = sh!("kubectl config current-context");
        if let Some(fetch) = &self.made_clusters {
            let only = fetch.first().filter(|_| fetch.len() == 1).cloned();
            let text = format!(
                "fetch a kubeconfig for {name}, which is new, and make it the current context."
            );
            return Some(site.instruct(
                cluster,
                InstructionKind::ByHand,
                text,
                only.into_iter().chain([show]),
            ));
        }
        let sources = site.analysis.sources();
        let nodes: Vec<_> = NODE_DIRECTORIES
            .into_iter()
            .filter(|directory| sources.is_directory(directory))
            .collect();
        let hint = if nodes.is_empty() {
            String::new()
        } else {
            format!("; build it from {}", prose::names(nodes))
        };
        let text = format!(
            "A running control plane and nodes for {name}, and an administrator's kubeconfig{hint}"
        );
        self.require(text, &[], Span::NONE);
        Some(site.instruct(
            cluster,
            InstructionKind::Prepare,
            format!("Check that this context is {name}, since the next commands act on it."),
            [show],
        ))
    }

    /// Remembers the clusters that a state has just made.
    pub(super) fn note_clusters(&mut self, state: &State) {
        for item in state.managed().filter(|&item| state.makes_cluster(item)) {
            let commands = self.made_clusters.get_or_insert_default();
            let new = fetch_kubeconfig(state, item).filter(|command| !commands.contains(command));
            commands.extend(new);
        }
    }
}

/// The cloud's own command, where the files give all that it takes.
fn fetch_kubeconfig(state: &State, item: ItemId) -> Option<Shell> {
    let made = state
        .made()
        .into_iter()
        .find(|made| made.item == item && made.type_name.ends_with("_cluster"))?;
    let (name, provider) = (made.text()?, state.provider_settings(item));
    let settings = &state.values.instances[item].first()?.settings;
    let option = |flag: &str, key: &str| {
        let value = settings.at(key).as_str().or(provider.at(key).as_str())?;
        Some(sh!("--{}={}", flag, value))
    };
    let (command, options) = match made.type_name {
        "aws_eks_cluster" => (
            sh!("aws eks update-kubeconfig --name={}", name),
            [option("region", "region"), option("profile", "profile")],
        ),
        "google_container_cluster" => (
            sh!(
                "gcloud container clusters get-credentials {}",
                name.trim_start_matches('-')
            ),
            [option("location", "location"), option("project", "project")],
        ),
        "azurerm_kubernetes_cluster" => (
            sh!("az aks get-credentials --name={}", name),
            [Some(option("resource-group", "resource_group_name")?), None],
        ),
        _ => return None,
    };
    Some(command.with(options.into_iter().flatten()))
}
