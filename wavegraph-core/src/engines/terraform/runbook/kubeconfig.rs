//! Fetching the kubeconfig of a cluster that a state has made.

use crate::engines::terraform::{ItemId, State};
use crate::runbook::shell::{Shell, sh};

/// The cloud's own command, where the files give all that it takes.
pub(super) fn fetch_kubeconfig(state: &State, item: ItemId) -> Option<Shell> {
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
