use wavegraph_graph::Outcome;

use crate::analysis::Analysis;
use crate::check::{Fault, Rule};
use crate::engines::flux::Unit;
use crate::engines::tofu_controller::state::state_secret;
use crate::engines::tofu_controller::{TofuController, spec_of};

pub(crate) const RULE: Rule = Rule {
    id: "state-in-cluster",
    summary: "A Terraform state that is lost with the cluster",
    explanation: r#"A tofu-controller object that keeps its state in a Secret. That is the default: the controller
replaces whatever backend the module declares.

## Why it hurts

The infrastructure outlives the cluster, and its state does not. A rebuilt cluster plans from an
empty state, and tries to create everything a second time.

## How to mend it

Keep the state outside the cluster. If the module declares a backend, let it stand:

```diff
 spec:
   path: ./terraform/dns
+  backendConfig:
+    disable: true
```

Otherwise name one in `backendConfig.customConfiguration`. Copy an existing state there first: the
controller does not migrate it.
"#,
    find,
};

fn find(analysis: &Analysis) -> Vec<Fault> {
    analysis
        .engine::<TofuController>()
        .units
        .iter()
        .filter_map(fault)
        .collect()
}

fn fault(unit: &Unit) -> Option<Fault> {
    let secret = state_secret(unit)?;
    let message = format!(
        "{} keeps its state in the cluster, so a rebuilt cluster starts from an empty one",
        unit.name()
    );
    let span = unit.span_or_name(spec_of(unit).backend_config().node);
    let fault = Fault::new(Outcome::Fragile, unit.phase, message, span)
        .label(format!("its state is the Secret {secret}"))
        .note("tofu-controller replaces the module's own backend")
        .help("set `backendConfig.customConfiguration`, or `backendConfig.disable` to keep the module's backend");
    Some(fault)
}
