//! What `local-exec` provisioners run, and the well-known manifests that a state fetches by their URL.

use rustc_hash::FxHashSet;
use wavegraph_graph::events::{Assumption, ClusterId, EventId, PhaseIndex};
use wavegraph_hcl::{Kind, Value, resolve_path};
use wavegraph_procedures::{Action, Command, read_shell};
use wavegraph_source::Span;

use super::{Runner, State};
use crate::engines::handover::CommandRun;
use crate::engines::{Assembly, Context, defined_kind};

/// Passes a state's commands on to be placed. `done` says for each item when the steps that it waits for
/// are done, and is empty for a state without steps.
pub(super) fn hand_over(
    context: &Context,
    assembly: &mut Assembly,
    state: &State,
    cluster: Option<ClusterId>,
    done: &[Option<EventId>],
) {
    let Some(phase) = state.phase else { return };
    let root = &state.outline.root().directory;
    for provisioner in &state.values.commands {
        let directory = resolve_path(root, provisioner.directory.as_str().unwrap_or(""));
        let script = match provisioner.text.as_str() {
            Some(known) => known.to_owned(),
            None => provisioner.text.pattern().replace('*', "${?}"),
        };
        let mut commands = read_shell(
            context.sources(),
            &script,
            directory.as_deref().unwrap_or(root),
            &context.exported(),
            provisioner.span,
        );
        // Most provisioners have nothing to do with a cluster.
        let is_unread = |it: &Command| matches!(it.action, Action::Unread { .. });
        if cluster.is_none() && commands.iter().all(is_unread) {
            commands.clear();
        }
        if !commands.is_empty() {
            let after = done.get(provisioner.item).copied().flatten();
            assembly.handovers.command_runs.push(CommandRun {
                commands,
                cluster,
                after: after.unwrap_or(assembly.graph.events(phase).started),
                until: None,
            });
        }
    }
}

/// Leaves a blind spot for each provisioner that seems to change a cluster and is not made into steps:
/// one that tofu-controller runs, or one in JSON, where it cannot be told from an attribute.
pub(super) fn report_unfollowed(assembly: &mut Assembly, state: &State, phase: PhaseIndex) {
    let is_in_cluster = matches!(state.runner, Runner::Controller);
    for item in state.outline.of_kind(Kind::Resource) {
        let declaration = state.outline.declaration(item);
        let body = &declaration.body;
        let has_block = body.blocks_named("provisioner").next().is_some();
        if !(body.attribute("provisioner").is_some() || is_in_cluster && has_block) {
            continue;
        }
        let mut files = state.outline.module_of(item).module.files.iter();
        let file = files.find(|file| file.id == declaration.span.file);
        let text = file.and_then(|file| file.text.get(declaration.span.range()));
        if text.is_some_and(|text| text.contains("kubectl ") || text.contains("helm ")) {
            let address = state.outline.address(item);
            let reason = format!("the provisioner of {address} is not followed");
            assembly.blind_spot(phase, reason, declaration.header);
        }
    }
}

/// A state that gives a block the URL of a well-known manifest has it applied, in ways too many to
/// follow: by Talos, or from an `http` data source. Its kinds are there before any engine starts.
pub(super) fn grant_fetched_kinds(context: &Context, assembly: &mut Assembly, state: &State) {
    let mut texts = Vec::new();
    for instance in state.values.instances.iter().flatten() {
        collect_texts(&instance.settings, &mut texts);
    }
    let mut seen = FxHashSet::default();
    for (text, span) in texts {
        let words = text.split(|end: char| end.is_whitespace() || "\"',[]".contains(end));
        for url in words.filter(|it| it.starts_with("https://") && seen.insert(it.to_string())) {
            let known = context.catalog().manifest(url, Span::NONE).into_iter();
            for crd in known.flat_map(|it| it.objects).filter(|it| it.is_crd()) {
                for cluster in assembly.graph.cluster_ids() {
                    let reason = "Terraform names the manifest that installs it";
                    let assumption = Assumption::granted(reason, span.or(state.span()));
                    assembly.grant(cluster, defined_kind(&crd), assumption);
                }
            }
        }
    }
}

/// Adds the texts in `value` that hold a URL.
fn collect_texts(value: &Value, texts: &mut Vec<(String, Span)>) {
    let inner = value.entries().iter().map(|(_, inner)| inner);
    let mut inner = inner.chain(value.items()).peekable();
    if inner.peek().is_none() && value.pattern().contains("https://") {
        texts.push((value.pattern().into_owned(), value.span()));
    }
    inner.for_each(|inner| collect_texts(inner, texts));
}
