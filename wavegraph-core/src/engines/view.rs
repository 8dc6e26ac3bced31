//! The macro that declares a view, and the types that its accessors can return.

use std::borrow::Cow;
use std::marker::PhantomData;

use wavegraph_source::Node;

/// Declares a `Copy` view of a [`Node`], which `NAME::of(node)` makes.
///
/// A line `accessor: Type = "outer"."inner",` adds a method that follows those keys and reads what it
/// finds with [`FromNode`]. A field whose span matters is declared as `&'a Node`.
macro_rules! view {
    (
        $(#[$view_doc:meta])*
        $view:ident<$life:lifetime> {
            $($(#[$doc:meta])* $accessor:ident: $type:ty = $($key:tt).+,)*
        }
    ) => {
        $(#[$view_doc])*
        #[derive(Clone, Copy, Debug)]
        pub(crate) struct $view<$life> {
            pub(crate) node: &$life wavegraph_source::Node,
        }

        impl<$life> $view<$life> {
            pub(crate) fn of(node: &$life wavegraph_source::Node) -> Self {
                Self { node }
            }

            $(
                $(#[$doc])*
                pub(crate) fn $accessor(self) -> $type {
                    FromNode::from_node(self.node$(.field($key))+)
                }
            )*
        }

        impl<$life> FromNode<$life> for $view<$life> {
            fn from_node(node: &$life wavegraph_source::Node) -> Self {
                Self::of(node)
            }
        }
    };
}
pub(crate) use view;

/// How an accessor's return type is read from the field.
pub(crate) trait FromNode<'a> {
    fn from_node(node: &'a Node) -> Self;
}

/// The field with its span, or a null without one.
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

/// Empty if unset, as in Go.
impl<'a> FromNode<'a> for &'a str {
    fn from_node(node: &'a Node) -> Self {
        node.str()
    }
}

/// `None` if unset or empty.
impl<'a> FromNode<'a> for Option<&'a str> {
    fn from_node(node: &'a Node) -> Self {
        node.non_empty()
    }
}

/// Any scalar as text, for fields such as versions, which YAML may take for numbers.
impl<'a> FromNode<'a> for Option<Cow<'a, str>> {
    fn from_node(node: &'a Node) -> Self {
        node.text()
    }
}

/// False if unset, as in Go.
impl FromNode<'_> for bool {
    fn from_node(node: &Node) -> Self {
        node.is_true()
    }
}

/// `None` if unset, for a switch whose default is not false.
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

/// A sequence whose items are read as `T`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct List<'a, T> {
    pub(crate) node: &'a Node,
    item: PhantomData<T>,
}

impl<'a, T: FromNode<'a> + Copy> List<'a, T> {
    pub(crate) fn iter(self) -> impl Iterator<Item = T> {
        self.node.items().iter().map(T::from_node)
    }

    pub(crate) fn len(self) -> usize {
        self.node.items().len()
    }

    pub(crate) fn is_empty(self) -> bool {
        self.node.items().is_empty()
    }
}

impl<'a, T> FromNode<'a> for List<'a, T> {
    fn from_node(node: &'a Node) -> Self {
        List {
            node,
            item: PhantomData,
        }
    }
}
