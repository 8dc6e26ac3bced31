//! The settings and state values of a helmfile, as its parts add to them.

use wavegraph_graph::holds_ciphertext;
use wavegraph_render::substitute::placeholder;
use wavegraph_source::{Node, Span};

use super::Inclusion;
use crate::engines::helm_release::unknown_values::is_encrypted_switch;
use crate::engines::helmfile::model::StateSpec;
use crate::engines::helmfile::template::Scope;

/// The items of each of [`StateSpec::APPENDED_LISTS`].
#[derive(Default)]
pub(super) struct Lists([Vec<Node>; 3]);

impl Lists {
    pub(super) fn of(document: &Node) -> Lists {
        Lists(StateSpec::APPENDED_LISTS.map(|key| document.field(key).items().to_vec()))
    }

    pub(super) fn append(&mut self, more: Lists) {
        for (list, more) in self.0.iter_mut().zip(more.0) {
            list.extend(more);
        }
    }

    pub(super) fn replace_with(&mut self, later: Lists) {
        for (list, later) in self.0.iter_mut().zip(later.0) {
            if !later.is_empty() {
                *list = later;
            }
        }
    }

    /// Puts each list after what `settings` has inherited of it.
    pub(super) fn store(self, settings: &mut Node, span: Span) {
        for (key, list) in StateSpec::APPENDED_LISTS.into_iter().zip(self.0) {
            let inherited = settings.field(key).items().to_vec();
            settings.set(key, Node::sequence(inherited.into_iter().chain(list), span));
        }
    }
}

/// A helmfile as far as it has been read. Each part sees the values of those before it.
pub(super) struct Layers<'a> {
    pub(super) scope: Scope<'a>,
    given: &'a Node,
    pub(super) settings: Node,
    pub(super) environment: String,
    values: Node,
    /// The environment's `secrets`, as they are written.
    pub(super) encrypted: Node,
    pub(super) is_templated: bool,
}

impl<'a> Layers<'a> {
    pub(super) fn new(scope: Scope<'a>, inclusion: &'a Inclusion<'_>, span: Span) -> Layers<'a> {
        let empty = Node::mapping::<&str>([], span);
        let or_empty = |node: &Node| {
            if node.is_mapping() {
                node.clone()
            } else {
                empty.clone()
            }
        };
        Layers {
            scope,
            given: &inclusion.given,
            settings: or_empty(&inclusion.inherited),
            environment: inclusion.environment.into(),
            values: or_empty(&inclusion.given),
            encrypted: empty.clone(),
            is_templated: false,
        }
    }

    /// Merges in all of a part but its [`Lists`].
    pub(super) fn add(&mut self, document: &Node) {
        for entry in document.entries() {
            if !StateSpec::APPENDED_LISTS.contains(&entry.key.as_str()) {
                self.settings.slot(&entry.key).merge(&entry.value);
            }
        }
        let part = StateSpec::of(document);
        if !part.environments().is_null() || !part.values().is_null() {
            self.load_values();
        }
    }

    /// The including helmfile's environment is read, or else `default`, or else the first.
    fn load_values(&mut self) {
        let spec = StateSpec::of(&self.settings);
        let environments = spec.environments();
        if environments.get(&self.environment).is_none() {
            if environments.get("default").is_some() {
                self.environment = "default".to_owned();
            } else if let Some(first) = environments.entries().first() {
                self.environment = first.key.to_string();
            }
        }
        let dot = self.dot();
        for list in [spec.values(), spec.environment(&self.environment).values()] {
            merge_values(self.scope, list, &dot, &mut self.values);
        }
        // As with values, one that cannot be read only matters to a template, which then fails.
        for name in spec.environment(&self.environment).secrets() {
            if let Ok(secrets) = self.scope.secrets_file(name, &dot) {
                self.encrypted.merge(&secrets);
                hide_ciphertext(&secrets, &mut self.values);
            }
        }
        if self.given.is_mapping() {
            self.values.merge(self.given);
        }
    }

    /// What templates see as `.`: `EnvironmentTemplateData` in `pkg/state/types.go`.
    pub(super) fn dot(&self) -> Node {
        let values = &self.values;
        let span = values.span;
        let environment = Node::mapping(
            [
                ("Name", Node::string(&self.environment, span)),
                ("Values", values.clone()),
            ],
            span,
        );
        let fields = [
            ("Values", values.clone()),
            ("StateValues", values.clone()),
            ("Environment", environment),
            ("Namespace", Node::string("", span)),
        ];
        Node::mapping(fields, span)
    }
}

/// Merges a list of mappings and files into `values`. A file that cannot be read is passed over: it
/// only matters if a template asks for one of its values, and that template then fails.
pub(super) fn merge_values(scope: Scope<'_>, list: &Node, dot: &Node, values: &mut Node) {
    for entry in list.items() {
        if entry.is_mapping() {
            values.merge(entry);
        } else if let Ok(layer) = scope.values_file(entry, dot)
            && layer.is_mapping()
        {
            values.merge(&layer);
        }
    }
}

/// Lays encrypted state values over `values`, as unknown ones. A template would take an encrypted switch
/// for true, so that is left out, and the template that tests it fails.
fn hide_ciphertext(secrets: &Node, values: &mut Node) {
    for entry in secrets.entries() {
        let (key, secret) = (&entry.key, &entry.value);
        if secret.is_mapping() {
            if !values.field(key).is_mapping() {
                values.set(key, Node::mapping::<&str>([], secret.span));
            }
            hide_ciphertext(secret, values.slot(key));
        } else if !holds_ciphertext(secret.str()) {
            values.set(key, secret.clone());
        } else if is_encrypted_switch(secret.str()) {
            values.remove(key);
        } else {
            values.set(key, Node::string(placeholder("secret"), secret.span));
        }
    }
}
