//! A team's own policy: an Application must come in a later wave than any sibling that it needs.

use wavegraph_core::{Error, Loader, Outcome};

fn main() -> Result<(), Error> {
    let platform = Loader::new(std::env::args().nth(1).unwrap_or_else(|| ".".into())).load()?;
    let graph = platform.graph();
    let phase = |id: &str| graph.get(graph.phase_id(id)?);

    for finding in platform
        .findings()
        .iter()
        .filter(|finding| finding.outcome <= Outcome::Heals)
    {
        let Some(user) = finding.phase.as_deref().and_then(phase) else {
            continue;
        };
        for provider in finding.providers.iter().filter_map(|id| phase(id)) {
            if provider.parent == user.parent && provider.wave >= user.wave {
                println!(
                    "{}: {} must come in a later wave than {}",
                    finding.location, user.name, provider.name
                );
            }
        }
    }
    Ok(())
}
