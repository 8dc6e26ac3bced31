//! Charts with values that are encrypted, or known only in the cluster.

use wavegraph_graph::holds_ciphertext;
use wavegraph_render::substitute::is_unknown;
use wavegraph_source::Node;

pub(crate) fn holds_unknown(node: &Node) -> bool {
    is_unknown(node.str())
        || holds_ciphertext(node.str())
        || node.items().iter().any(holds_unknown)
        || node
            .entries()
            .iter()
            .any(|entry| holds_unknown(&entry.value))
}

/// Whether this is a boolean that SOPS encrypted. It leaves empty strings as they are, so an encrypted
/// string is true to a template whatever it holds.
pub(crate) fn is_encrypted_switch(text: &str) -> bool {
    holds_ciphertext(text) && text.ends_with("type:bool]")
}
