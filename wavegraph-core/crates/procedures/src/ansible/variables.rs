//! Variables, by their precedence.

use rustc_hash::FxHashMap;
use smol_str::SmolStr;
use wavegraph_source::Node;

use super::{Ansible, text_node};
use crate::holes;

/// What `omit` stands for. An argument with this value is not given.
pub(super) const OMIT: &str = "__omit_place_holder__";
/// What only a run against real hosts knows, besides the facts that start with `ansible_`.
const RUN_TIME: [&str; 5] = [
    "groups",
    "hostvars",
    "group_names",
    "inventory_hostname",
    "inventory_hostname_short",
];

#[derive(Clone)]
struct Binding {
    value: Node,
    /// It holds no templates that are still to be rendered.
    is_resolved: bool,
}

#[derive(Default)]
pub(super) struct Layer(FxHashMap<SmolStr, Binding>);

impl Layer {
    pub(super) fn of(variables: &Node) -> Layer {
        let mut layer = Layer::default();
        layer.add(variables);
        layer
    }

    pub(super) fn resolved<'a>(values: impl IntoIterator<Item = (&'a str, Node)>) -> Layer {
        let mut layer = Layer::default();
        values
            .into_iter()
            .for_each(|(name, value)| layer.set(name, value));
        layer
    }

    pub(super) fn set(&mut self, name: &str, value: Node) {
        self.0.insert(
            name.into(),
            Binding {
                value,
                is_resolved: true,
            },
        );
    }

    pub(super) fn add(&mut self, variables: &Node) {
        for entry in variables.entries() {
            self.0.insert(
                entry.key.clone(),
                Binding {
                    value: entry.value.clone(),
                    is_resolved: false,
                },
            );
        }
    }

    /// As `add`, but a variable that has another value already becomes a hole.
    pub(super) fn add_agreed(&mut self, variables: &Node) {
        for entry in variables.entries() {
            let binding = self.0.entry(entry.key.clone()).or_insert_with(|| Binding {
                value: entry.value.clone(),
                is_resolved: false,
            });
            if binding.value != entry.value {
                binding.value = text_node(&holes::named(&entry.key));
            }
        }
    }
}

/// The layers, from the strongest to the weakest.
#[derive(Default)]
pub(super) struct Scope {
    pub(super) extra: Layer,
    /// Those of includes, roles and loops, the innermost last.
    pub(super) parameters: Vec<Layer>,
    pub(super) facts: Layer,
    /// Those of blocks and tasks, the innermost last.
    pub(super) locals: Vec<Layer>,
    pub(super) role: Layer,
    pub(super) play: Layer,
    inventory: Layer,
    pub(super) defaults: Layer,
    /// The variables that are being rendered.
    open: Vec<SmolStr>,
}

impl Scope {
    pub(super) fn start_play(&mut self, inventory: Layer) {
        self.inventory = inventory;
        (self.role, self.play, self.defaults) = Default::default();
    }

    fn bindings(&self, name: &str) -> impl Iterator<Item = &Binding> {
        let strong = std::iter::once(&self.extra)
            .chain(self.parameters.iter().rev())
            .chain([&self.facts]);
        let layers = strong.chain(self.locals.iter().rev()).chain([
            &self.role,
            &self.play,
            &self.inventory,
            &self.defaults,
        ]);
        layers.filter_map(move |layer| layer.0.get(name))
    }
}

impl Ansible<'_, '_> {
    /// The value of a variable, or `None` if it is not defined.
    pub(super) fn variable(&mut self, name: &str) -> Option<Node> {
        // A variable that mentions its own name means the one that it hides.
        let hidden = self.scope.open.iter().filter(|open| *open == name).count();
        let Some(binding) = self.scope.bindings(name).nth(hidden).cloned() else {
            return match name {
                "omit" => Some(text_node(OMIT)),
                "ansible_check_mode" => Some(Node::new(
                    wavegraph_source::Value::Bool(false),
                    Default::default(),
                )),
                _ => (name.starts_with("ansible_") || RUN_TIME.contains(&name))
                    .then(|| text_node(&holes::named(name))),
            };
        };
        if binding.is_resolved {
            return Some(binding.value);
        }
        self.scope.open.push(name.into());
        let value = self.resolve(&binding.value);
        self.scope.open.pop();
        Some(if value.str() == holes::UNKNOWN {
            text_node(&holes::named(name))
        } else {
            value
        })
    }

    pub(super) fn with_parameters(&mut self, variables: &Node, work: impl FnOnce(&mut Self)) {
        self.with_layer(Layer::of(variables), work);
    }

    pub(super) fn with_layer(&mut self, layer: Layer, work: impl FnOnce(&mut Self)) {
        self.scope.parameters.push(layer);
        work(self);
        self.scope.parameters.pop();
    }
}
