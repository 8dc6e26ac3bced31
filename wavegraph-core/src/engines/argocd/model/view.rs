//! How a view is declared, and what its accessors may return.

use std::{iter, slice};

use wavegraph_source::Node;

/// A type that a field can be read as.
pub(super) trait FromNode<'a> {
    fn from_node(node: &'a Node) -> Self;
}

/// The items of a sequence, each as a view.
pub(crate) type List<'a, T> = iter::Map<slice::Iter<'a, Node>, fn(&'a Node) -> T>;

impl<'a, T: FromNode<'a>> FromNode<'a> for List<'a, T> {
    fn from_node(node: &'a Node) -> Self {
        node.items().iter().map(T::from_node)
    }
}

impl<'a> FromNode<'a> for &'a Node {
    fn from_node(node: &'a Node) -> Self {
        node
    }
}

impl<'a> FromNode<'a> for &'a [Node] {
    fn from_node(node: &'a Node) -> Self {
        node.items()
    }
}

impl<'a> FromNode<'a> for &'a str {
    fn from_node(node: &'a Node) -> Self {
        node.str()
    }
}

/// Go cannot tell an empty string from an absent one, so both are `None`.
impl<'a> FromNode<'a> for Option<&'a str> {
    fn from_node(node: &'a Node) -> Self {
        node.non_empty()
    }
}

impl FromNode<'_> for bool {
    fn from_node(node: &Node) -> Self {
        node.is_true()
    }
}

impl FromNode<'_> for Option<bool> {
    fn from_node(node: &Node) -> Self {
        node.as_bool()
    }
}

impl FromNode<'_> for Option<i64> {
    fn from_node(node: &Node) -> Self {
        node.as_int()
    }
}

/// Declares a view of a mapping. Each `name: Type = "key"` becomes a method that reads that key.
macro_rules! view {
    (
        $(#[$doc:meta])*
        $view:ident<$life:lifetime> {
            $($(#[$accessor_doc:meta])* $accessor:ident: $type:ty = $key:expr,)*
        }
    ) => {
        $(#[$doc])*
        #[derive(Clone, Copy)]
        pub(crate) struct $view<$life> {
            /// The whole mapping; null if it is absent.
            pub(crate) node: &$life wavegraph_source::Node,
        }

        impl<$life> $view<$life> {
            pub(crate) fn new(node: &$life wavegraph_source::Node) -> Self {
                Self { node }
            }

            $(
                $(#[$accessor_doc])*
                pub(crate) fn $accessor(self) -> $type {
                    super::view::FromNode::from_node(self.node.field($key))
                }
            )*
        }

        impl<$life> super::view::FromNode<$life> for $view<$life> {
            fn from_node(node: &$life wavegraph_source::Node) -> Self {
                Self::new(node)
            }
        }
    };
}

pub(super) use view;
