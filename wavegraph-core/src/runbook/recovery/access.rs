//! Making sure that commands reach the right cluster.

use indexmap::IndexSet;
use wavegraph_graph::events::ClusterId;
use wavegraph_source::Span;

use super::Writer;
use crate::runbook::shell::{Shell, sh};
use crate::runbook::{Instruction, InstructionKind, prose};

impl Writer<'_> {
    /// What comes before the first command for a cluster; nothing after that.
    pub(crate) fn connect(&mut self, cluster: ClusterId) -> Option<Instruction> {
        if !self.is_first_in("connect", cluster) {
            return None;
        }
        let context = self.context;
        let name = self.context.cluster_name(cluster);
        let variable = context.kubeconfig_variable(cluster);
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
            return Some(context.instruct(
                cluster,
                InstructionKind::ByHand,
                text,
                only.into_iter().chain([show]),
            ));
        }
        let sources = context.analysis.sources();
        let nodes: IndexSet<_> = context
            .catalog()
            .node_directories()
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
        Some(context.instruct(
            cluster,
            InstructionKind::Prepare,
            format!("Check that this context is {name}, since the next commands act on it."),
            [show],
        ))
    }

    /// Remembers that a step has made a cluster, with the command that fetches its kubeconfig if that is known.
    pub(crate) fn note_new_cluster(&mut self, fetch: Option<Shell>) {
        let commands = self.made_clusters.get_or_insert_default();
        let new = fetch.filter(|command| !commands.contains(command));
        commands.extend(new);
    }
}
