//! Fetching the kubeconfig of a cluster that a state has made.

use wavegraph_hcl::Value;

use crate::engines::terraform::knowledge::RESOURCES;
use crate::engines::terraform::{ItemId, State};
use crate::runbook::shell::{Shell, sh};

/// The cloud's own command, where the files give all that it takes.
pub(super) fn fetch_kubeconfig(state: &State, item: ItemId) -> Option<Shell> {
    let made = state
        .made()
        .into_iter()
        .find(|made| made.item == item && made.type_name.ends_with("_cluster"))?;
    let known = RESOURCES.types.get(made.type_name)?.kubeconfig.as_ref()?;
    let name = made.text()?;
    let settings = &state.values.instances[item].first()?.settings;
    let provider = state.provider_settings(item);

    let mut arguments = vec![match &known.name_flag {
        Some(flag) => sh!("--{}={}", flag, name),
        // A leading dash would make the name an option.
        None => sh!("{}", name.trim_start_matches('-')),
    }];
    for (flag, key) in &known.required {
        arguments.push(option(flag, key, settings, &provider)?);
    }
    for (flag, key) in &known.optional {
        arguments.extend(option(flag, key, settings, &provider));
    }
    Some(Shell::words(known.command.split(' ')).with(arguments))
}

/// `--flag=value`, with the value that the resource, or else its provider, has at `key`.
fn option(flag: &str, key: &str, resource: &Value, provider: &Value) -> Option<Shell> {
    let value = resource.at(key).as_str().or(provider.at(key).as_str())?;
    Some(sh!("--{}={}", flag, value))
}
