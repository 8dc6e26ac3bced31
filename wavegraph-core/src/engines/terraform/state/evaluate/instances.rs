//! The instances of resources, data sources, providers and absent modules.

use std::sync::Arc;

use wavegraph_hcl::{Body, Declaration, Kind, KnownAt, Unknown, Value};

use super::{Command, INSTANCE_COST, Instance, Run};
use crate::engines::terraform::state::frames::{Repeat, Repetition};
use crate::engines::terraform::state::hazards::HAZARDS;
use crate::engines::terraform::state::settings::{absent_outputs, settings, with_repeats};
use crate::engines::terraform::state::{ItemId, documents};

impl Run<'_> {
    /// Records each instance of `item`, and returns what a reference to it gives.
    pub(super) fn block(&mut self, item: ItemId, frame: usize) -> Value {
        let (repetition, repeats) = self.repeats(item, frame, INSTANCE_COST);
        let is_certain =
            self.frames[frame].is_certain && !matches!(repetition, Repetition::Unknown(_));
        let failures = self.evaluator.failures.len();
        let instances = repeats
            .into_iter()
            .map(|it| (it.key.clone(), self.instance(item, frame, it, is_certain)));
        let value = repetition.gather(instances.collect());
        if !is_certain {
            self.evaluator.failures.truncate(failures);
        }
        value
    }

    fn instance(
        &mut self,
        item: ItemId,
        frame: usize,
        Repeat { key, binding }: Repeat,
        is_certain: bool,
    ) -> Value {
        let declaration = self.outline.declaration(item);
        // Only the built-in provider can promise that an attribute will not be null.
        let never_null = declaration.type_name == "terraform_data";
        let is_imported = self.adopt(item, frame, key.as_ref());
        let known_at = if is_imported {
            KnownAt::Plan
        } else {
            KnownAt::Apply
        };
        let own = Arc::new(Unknown {
            never_null,
            computed: match declaration.kind {
                Kind::Resource => super::computed::attributes(&declaration.type_name),
                _ => "",
            },
            ..Unknown::from_origin(self.origin(item, known_at))
        });
        let rest = (declaration.kind == Kind::Resource).then_some(&own);
        self.add_commands(item, declaration, frame);
        let mut settings = self.inside(frame, |evaluator, names| {
            evaluator.with(binding, |evaluator| {
                settings(evaluator, names, declaration, rest)
            })
        });
        if is_copied_to_cluster(declaration)
            && !self.evaluator.spend_on(&settings, declaration.header)
        {
            settings = Value::opaque();
        }
        let (value, deferral) = match (declaration.kind, self.outline.absent(item)) {
            (Kind::Data | Kind::Ephemeral, _) => self.data(item, frame, &settings),
            (_, Some(absent)) => (absent_outputs(absent, &settings, &own), KnownAt::Plan),
            _ => (
                with_repeats(&declaration.type_name, &settings, &own),
                KnownAt::Plan,
            ),
        };
        self.result.instances[item].push(Instance {
            settings,
            is_certain,
            deferral,
            is_imported,
        });
        value
    }

    /// Records what the provisioners of a resource run when it is created.
    fn add_commands(&mut self, item: ItemId, resource: &Declaration, frame: usize) {
        for provisioner in resource.body.blocks_named("provisioner") {
            let body = &provisioner.body;
            if body.expr("when").is_some() {
                continue;
            }
            // A command is evaluated only on apply, so what fails in it does not fail the plan.
            let failures = self.evaluator.failures.len();
            let command = Command {
                item,
                text: self.setting(frame, body, "command"),
                directory: self.setting(frame, body, "working_dir"),
                span: body.expr("command").map_or(resource.header, |it| it.span),
            };
            self.evaluator.failures.truncate(failures);
            self.result.commands.push(command);
        }
    }

    /// The attribute `name` of `body`, or null.
    fn setting(&mut self, frame: usize, body: &Body, name: &str) -> Value {
        body.expr(name)
            .map_or(Value::Null, |expr| self.value(frame, expr))
    }

    /// The value of one instance of a data source, and when it is read.
    fn data(&mut self, item: ItemId, frame: usize, settings: &Value) -> (Value, KnownAt) {
        let mut rest = Unknown::from_origin(self.origin(item, KnownAt::Plan)).holding_too(settings);
        rest.absorb(&self.deferral(item, frame, |_| true));
        rest.shape = rest.contents;
        rest.is_whole = true;
        let deferral = rest.shape;
        let mut entries = settings.entries().to_vec();
        let type_name = &self.outline.declaration(item).type_name;
        if self
            .missing
            .contains(&(item, self.result.instances[item].len()))
        {
            entries.extend(
                HAZARDS
                    .missing
                    .iter()
                    .map(|name| (name.into(), Value::Null)),
            );
        }
        if deferral == KnownAt::Plan {
            if let Some(outputs) = (self.given.outputs_for)(type_name, settings) {
                for name in ["outputs", "values", "nonsensitive_values"] {
                    entries.push((name.into(), outputs.clone()));
                }
            }
            entries.extend(
                documents::attributes(&mut self.evaluator, type_name, settings)
                    .into_iter()
                    .flatten(),
            );
        }
        (Value::open_object(entries, Some(Arc::new(rest))), deferral)
    }
}

/// Instances share their values, but each of these becomes an object or a release of its own.
fn is_copied_to_cluster(declaration: &Declaration) -> bool {
    let provider = declaration.type_name.split('_').next();
    declaration.kind == Kind::Resource
        && matches!(provider, Some("helm" | "kubectl" | "kubernetes"))
}
