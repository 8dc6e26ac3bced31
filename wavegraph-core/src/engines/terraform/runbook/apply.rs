//! Applying a Terraform state: its backend, what must be targeted first, then the rest.

use indexmap::IndexSet;
use wavegraph_graph::events::{ClusterId, PhaseIndex};

use super::atmos;
use super::cli::{Cli, LOCAL_STATE};
use super::kubeconfig::fetch_kubeconfig;
use crate::engines::terraform::knowledge::{KUBERNETES_FAMILY, RESOURCES};
use crate::engines::terraform::{LinkKind, Runner, State};
use crate::runbook::recovery::{Action, Writer};
use crate::runbook::shell::sh;
use crate::runbook::{Instruction, InstructionKind, prose};

const PLAN_FILE: &str = "recovery.tfplan";

pub(super) fn apply_state(writer: &mut Writer<'_>, group: &[PhaseIndex]) -> Option<Action> {
    let context = writer.context;
    let phase = group[0];
    let cli = Cli::of(context, phase)?;
    if let Some(action) = without_own_plan(cli, context.name(phase)) {
        return Some(action);
    }
    writer.prerequisites.extend(cli.prerequisites(phase));
    let mut instructions = Vec::new();
    if let Some((stack, generate)) = cli.generation()
        && writer.is_first("generate the stack", stack)
    {
        instructions.push(generate);
    }
    instructions.extend(cli.doubt_of_exclusion());
    instructions.extend(initialise(writer, cli));
    // Atmos's commands take these for each instance in turn.
    for targets in early_targets(cli.state)
        .into_iter()
        .filter(|_| !cli.is_atmos())
    {
        let text = format!(
            "The rest cannot be planned until {} exists, so plan that alone.",
            prose::names(&targets)
        );
        instructions.extend(plan_and_apply(cli, text, &targets));
    }
    for item in cli
        .state
        .managed()
        .filter(|&item| cli.state.makes_cluster(item))
    {
        writer.note_new_cluster(fetch_kubeconfig(cli.state, item));
    }
    for cluster in clusters_started_by(writer, phase) {
        let restore = writer.restore(cluster);
        let targets = cluster_targets(cli.state);
        if !restore.is_empty() && !targets.is_empty() {
            let text =
                "Plan the cluster alone, so that saved states are back before the engine starts.";
            instructions.extend(plan_and_apply(cli, text.into(), &targets));
        }
        if !restore.is_empty() {
            instructions.extend(writer.connect(cluster).into_iter().chain(restore));
        }
    }
    let releases = match &group[1..] {
        [] => String::new(),
        releases => format!(" It installs {}.", context.names(releases, usize::MAX)),
    };
    instructions.extend(plan_and_apply(
        cli,
        format!("Plan the whole state.{releases}"),
        &[],
    ));
    if !cli.is_atmos() {
        let check = cli.evaluate(sh!("plan -detailed-exitcode"), &[]);
        instructions.push(
            InstructionKind::Note
                .says("It is done when this finds no changes.")
                .run([check]),
        );
    }
    Some((
        format!("Apply the state `{}`", context.name(phase)),
        instructions,
    ))
}

/// The clusters whose GitOps engine starts with this state.
fn clusters_started_by(writer: &Writer<'_>, state: PhaseIndex) -> IndexSet<ClusterId> {
    let graph = writer.context.graph;
    let presteps = writer.context.analysis.assembly.handovers.presteps.iter();
    let own = presteps.filter(|it| {
        graph
            .lineage(graph.phase_of(it.event))
            .any(|phase| phase == state)
    });
    own.map(|prestep| prestep.cluster).collect()
}

fn initialise(writer: &mut Writer<'_>, cli: Cli<'_>) -> Vec<Instruction> {
    let state = cli.state;
    if cli.is_atmos() {
        let advice = "apply it with local state unless that exists, and then move the state there";
        return Vec::from_iter(atmos::with_local_state(cli, advice));
    }
    let mut instructions = Vec::new();
    let is_unread = matches!(&state.runner, Runner::Terragrunt(unit) if unit.is_unread());
    if state.backend.is_terragrunts || is_unread {
        let is_made = state
            .links
            .iter()
            .any(|link| matches!(link.kind, LinkKind::Backend(_)));
        let bucket = state.backend.settings.at("bucket").as_str();
        if !is_made && bucket.is_none_or(|bucket| writer.is_first("create the bucket", bucket)) {
            let text = "Let Terragrunt create the state's bucket, unless it exists.";
            instructions.push(
                InstructionKind::Apply
                    .says(text)
                    .run([cli.run(sh!("backend bootstrap"))]),
            );
        }
    } else if cli.makes_own_backend() {
        instructions.extend(bootstrap_backend(cli));
    }
    instructions.push(
        InstructionKind::Prepare
            .says("Initialise it.")
            .run([cli.init([])]),
    );
    instructions.extend(make_lock_table(cli));
    instructions
}

/// The step for a directory in which `plan` and `apply` are not the thing to run.
fn without_own_plan(cli: Cli<'_>, name: &str) -> Option<Action> {
    if cli.exclusion().from_apply {
        let text = format!(
            "Terragrunt excludes `{name}`, so do not apply it. Other states depend on it: if they read its \
             outputs, its state must exist already."
        );
        return Some((
            format!("Leave out the state `{name}`"),
            vec![InstructionKind::Note.says(text)],
        ));
    }
    if cli.is_stack() {
        let text = "Generate the stack's units and apply them in Terragrunt's order. It lists them and asks once; \
                    it shows no plan first.";
        let apply = InstructionKind::Apply
            .says(text)
            .run([cli.run(sh!("stack run --backend-bootstrap apply"))]);
        let generate = cli.generation().map(|(_, generate)| generate);
        let instructions = generate.into_iter().chain([apply]).collect();
        return Some((format!("Apply the stack `{name}`"), instructions));
    }
    if matches!(&cli.state.runner, Runner::Atmos(component) if component.instances.is_empty()) {
        let text = format!(
            "`{name}` could not be read. Apply its components with `atmos terraform apply`."
        );
        return Some((
            format!("Apply the components of `{name}`"),
            vec![InstructionKind::ByHand.says(text)],
        ));
    }
    let has_no_code =
        matches!(cli.state.runner, Runner::Terramate) && cli.state.outline.root().files.is_empty();
    has_no_code.then(|| {
        let text = format!(
            "the Terramate stack `{name}` holds no Terraform. Run its own scripts, if it has any."
        );
        (
            format!("Run the stack `{name}`"),
            vec![InstructionKind::ByHand.says(text)],
        )
    })
}

/// `init` passes without a lock table, but every plan then fails. The lock is given up only when the
/// table is missing, never when someone else holds it.
fn make_lock_table(cli: Cli<'_>) -> Vec<Instruction> {
    let state = cli.state;
    let backend = RESOURCES.backend(&state.backend.type_name);
    let Some(lock_table) = backend.and_then(|known| known.lock_table.as_ref()) else {
        return Vec::new();
    };
    let tables = state
        .bootstrap
        .iter()
        .filter(|store| store.setting == lock_table.setting && store.state == state.number);
    let tables: Vec<_> = tables
        .map(|store| state.outline.address(store.item))
        .collect();
    if tables.is_empty() || state.backend.is_terragrunts {
        return Vec::new();
    }
    let probe = cli.evaluate(sh!("plan -input=false -no-color -refresh=false"), &tables);
    let is_missing = sh!("[[ $({} 2>&1) == *{}* ]]", probe, lock_table.error);
    let plan = cli.evaluate(sh!("plan -lock=false -out={}", PLAN_FILE), &tables);
    let apply = [
        cli.run(sh!("apply -lock=false {}", PLAN_FILE)),
        sh!("rm {}", cli.file(PLAN_FILE)),
    ];
    let text = format!(
        "If the lock table is missing, plan {} alone, without a lock.",
        prose::names(&tables)
    );
    vec![
        InstructionKind::Prepare
            .says(text)
            .run([sh!("rm -f {}", cli.file(PLAN_FILE))])
            .run(is_missing.guarding([plan])),
        InstructionKind::Apply
            .says("If that made a plan, apply it.")
            .run(sh!("[ -e {} ]", cli.file(PLAN_FILE)).guarding(apply)),
    ]
}

/// Every part is guarded, so that it can be repeated after an interruption, and so that a backend
/// that has survived is never overwritten.
fn bootstrap_backend(cli: Cli<'_>) -> Vec<Instruction> {
    let local = cli.file(LOCAL_STATE);
    let is_under_way = sh!("[ -s {} ]", local);
    let is_needed = sh!("{} || ! {}", is_under_way, cli.init([sh!("-reconfigure")]));
    let create = [
        cli.write_override(),
        cli.run(sh!("init -reconfigure")),
        cli.evaluate(sh!("plan -out={}", PLAN_FILE), &makers(cli)),
    ];
    let text = format!(
        "This state makes its own backend, with {}. Unless that can be reached, plan it with local state.",
        prose::names(cli.backend_makers())
    );
    let plan = InstructionKind::Prepare
        .says(text)
        .run([cli.remove_override(), sh!("rm -f {}", cli.file(PLAN_FILE))]);
    let migrate = [
        cli.run(sh!("apply {}", PLAN_FILE)),
        cli.remove_override(),
        cli.init([sh!("-migrate-state -force-copy")]),
        sh!(
            "rm -f {} {} {}",
            local,
            cli.file(&format!("{LOCAL_STATE}.backup")),
            cli.file(PLAN_FILE)
        ),
    ];
    let text = "If that made a plan, apply it and move the state into the new backend.";
    let apply = InstructionKind::Apply
        .says(text)
        .run(sh!("[ -e {} ]", cli.file(PLAN_FILE)).guarding(migrate));
    vec![plan.run(is_needed.guarding(create)), apply]
}

/// What to apply with local state: all of it, unless that could not be planned or would start an engine.
fn makers(cli: Cli<'_>) -> Vec<String> {
    let state = cli.state;
    let own = state
        .bootstrap
        .iter()
        .filter(|store| store.state == state.number);
    let is_simple =
        early_targets(state).is_empty() && !state.families().contains_key(KUBERNETES_FAMILY);
    own.filter(|_| !is_simple)
        .map(|store| state.outline.address(store.item))
        .collect()
}

fn plan_and_apply(cli: Cli<'_>, text: String, targets: &[String]) -> Vec<Instruction> {
    if let Runner::Atmos(component) = &cli.state.runner {
        return atmos::apply(cli, component, targets);
    }
    // A plan holds secrets, so it goes once applied. Terragrunt keeps its own in its cache.
    let tidy = (!cli.is_terragrunt()).then(|| sh!("rm {}", cli.file(PLAN_FILE)));
    let apply = InstructionKind::Apply.says("Apply that plan.");
    let backend = RESOURCES.backend(&cli.state.backend.type_name);
    if backend.is_some_and(|known| known.no_saved_plans) {
        let plan = InstructionKind::Prepare
            .says(text)
            .run([cli.evaluate(sh!("plan"), targets)]);
        return vec![
            plan,
            apply.run([cli.evaluate(sh!("apply -auto-approve"), targets)]),
        ];
    }
    let plan = InstructionKind::Prepare
        .says(text)
        .run([cli.evaluate(sh!("plan -out={}", PLAN_FILE), targets)]);
    vec![
        plan,
        apply.run([cli.run(sh!("apply {}", PLAN_FILE))]).run(tidy),
    ]
}

/// The sets of addresses to apply, one after another, before the whole state can be planned.
pub(super) fn early_targets(state: &State) -> Vec<Vec<String>> {
    let mut place = vec![0; state.outline.items.len()];
    state
        .outline
        .order
        .iter()
        .enumerate()
        .for_each(|(position, &item)| place[item] = position);
    let mut hazards: Vec<_> = state
        .hazards
        .iter()
        .filter(|hazard| !hazard.blocked_users().is_empty() && !state.is_circular(hazard))
        .collect();
    hazards.sort_by_key(|hazard| hazard.makers.iter().map(|&maker| place[maker]).max());
    let mut targeted = IndexSet::new();
    let mut rounds = Vec::new();
    for hazard in hazards {
        let new = hazard
            .makers
            .iter()
            .filter(|&&maker| targeted.insert(maker));
        rounds.push(
            new.map(|&maker| state.outline.address(maker))
                .collect::<Vec<_>>(),
        );
    }
    rounds.retain(|round| !round.is_empty());
    rounds
}

/// The cluster, and the namespaces that the state would otherwise find already made.
fn cluster_targets(state: &State) -> Vec<String> {
    let is_namespace = |item| {
        state
            .outline
            .declaration(item)
            .type_name
            .starts_with("kubernetes_namespace")
    };
    let items = state
        .managed()
        .filter(|&item| state.makes_cluster(item) || is_namespace(item));
    items.map(|item| state.outline.address(item)).collect()
}
