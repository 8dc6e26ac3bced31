//! Terramate's `stack` block.

use wavegraph_hcl::Value;

/// Follows `Stack` in `config/stack.go` of terramate-io/terramate.
#[derive(Clone, Copy)]
pub(crate) struct TerramateStack<'a>(pub(crate) &'a Value);

impl<'a> TerramateStack<'a> {
    /// The paths and tag queries of the stacks that run before this one.
    pub(crate) fn after(self) -> &'a [Value] {
        self.0.at("after").items()
    }

    /// The paths and tag queries of the stacks that run after this one.
    pub(crate) fn before(self) -> &'a [Value] {
        self.0.at("before").items()
    }

    pub(crate) fn tags(self) -> impl Iterator<Item = &'a str> {
        self.0.at("tags").items().iter().filter_map(Value::as_str)
    }

    pub(crate) fn has_tag(self, tag: &str) -> bool {
        self.tags().any(|own| own == tag)
    }
}
