//! `loop` and `with_…`.

use serde_json::json;
use wavegraph_source::{Node, Span, Value};

use super::lookups::Question;
use super::variables::Layer;
use super::{Ansible, as_list, filters, text_node};
use crate::holes;

impl Ansible<'_, '_> {
    /// Does `work` for each item of a task's loop, or once if it has none.
    pub(super) fn repeat(&mut self, task: &Node, mut work: impl FnMut(&mut Self)) {
        let is_loop = |key: &str| key == "loop" || key.starts_with("with_");
        let Some(entry) = task.entries().iter().find(|entry| is_loop(&entry.key)) else {
            return work(self);
        };
        let control = task.field("loop_control");
        let name = control.field("loop_var").non_empty().unwrap_or("item");
        let items = self
            .items(&entry.key, &entry.value)
            .unwrap_or_else(|| vec![text_node(&holes::named(name))]);
        let count = items.len();
        for (index, item) in self.reader.bounded(items).into_iter().enumerate() {
            if !self.reader.spend(1) {
                return;
            }
            let (mark, is_unknown) = (
                self.reader.mark(),
                holes::is_unset(item.str()) || item.str() == holes::UNKNOWN,
            );
            let mut layer = Layer::resolved([(name, item)]);
            if let Some(name) = control.field("index_var").non_empty() {
                layer.set(name, Node::new(Value::Int(index as i64), Span::NONE));
            }
            if control.field("extended").is_true() {
                let place = json!({"index0": index, "index": index + 1, "first": index == 0, "last": index + 1 == count, "length": count});
                layer.set("ansible_loop", Node::from_json(&place, Span::NONE));
            }
            self.with_layer(layer, &mut work);
            if is_unknown {
                self.reader.conditional_since(mark);
            }
        }
    }

    fn items(&mut self, keyword: &str, terms: &Node) -> Option<Vec<Node>> {
        let terms = self.resolve(terms);
        let plugin = keyword.trim_start_matches("with_").rsplit('.').next()?;
        let paired = |name, first, second: &Node| {
            filters::on_collection(name, first, std::slice::from_ref(second), &Node::default())
                .filter(|_| first.is_sequence())
        };
        let list = match (plugin, terms.items()) {
            ("loop" | "list", _) => terms.is_sequence().then(|| terms.clone()),
            ("nested" | "cartesian", [first, second]) => paired("product", first, second),
            ("subelements", [first, second, ..]) => paired("subelements", first, second),
            _ => {
                let question = Question {
                    plugin: plugin.to_owned(),
                    terms: as_list(&terms).to_vec(),
                    options: Node::default(),
                };
                return self.look_up(&question);
            }
        };
        list.map(|list| list.items().to_vec())
    }
}
