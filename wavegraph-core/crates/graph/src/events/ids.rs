//! Typed indices into a graph's tables.

macro_rules! id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name(u32);

        impl $name {
            #[inline]
            pub fn new(index: usize) -> $name {
                $name(index as u32)
            }

            #[inline]
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}

id!(
    /// A phase. Users get a [`PhaseId`](crate::PhaseId), which also knows its graph.
    PhaseIndex
);
id!(EventId);
id!(GateId);
id!(NeedId);
id!(ResourceId);
id!(ClusterId);
id!(
    /// An object in the readers' own table. The graph knows only its [`Mobility`](super::Mobility).
    ObjectId
);
