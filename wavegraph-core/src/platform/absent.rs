//! Why remote content is absent, where that is known better than "it has not been fetched".

use rustc_hash::FxHashSet;
use wavegraph_graph::events::Unread;
use wavegraph_render::helm;
use wavegraph_render::remote::{self, Remotes};
use wavegraph_source::manifest::Remote;

use super::{Platform, findings};

impl Platform {
    /// Gives a blind spot to each phase that lacks content because of a `failure` or a damaged entry,
    /// even if the catalog stood in: the user had meant the real thing to be read.
    pub(super) fn explain_absent(&mut self, failure: impl Fn(&Remote) -> Option<String>) {
        let mut superseded = FxHashSet::default();
        let mut is_changed = false;
        for analysis in &mut self.analyses {
            let cache = &analysis.inputs.remotes;
            let assembly = &mut analysis.assembly;
            for (phase, remote) in &assembly.absent {
                let Some(reason) = failure(remote).or_else(|| damage(cache, remote)) else {
                    continue;
                };
                let declared = assembly.graph.phase(*phase);
                if let Remote::Chart { name, .. } = remote {
                    superseded.insert((declared.id.clone(), helm::unfetched_reason(name)));
                }
                let (phase, span) = (*phase, declared.span);
                assembly.graph.add_unread(Unread {
                    phase,
                    reason,
                    span,
                });
                is_changed = true;
            }
        }
        if !is_changed {
            return;
        }
        self.graph.take();
        self.blind_spots = findings::blind_spots(&self.analyses);
        self.blind_spots
            .retain(|it| !superseded.contains(&(it.phase.clone(), it.reason.clone())));
    }
}

fn damage(cache: &Remotes, remote: &Remote) -> Option<String> {
    let cause = cache.damage(remote)?;
    Some(format!(
        "the cached copy of {} is damaged ({cause}); run `wavegraph fetch` again",
        remote::shown(remote)
    ))
}
