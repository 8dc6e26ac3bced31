//! Typed indices into a graph's tables.

macro_rules! id {
    ($(#[$doc:meta])* $visibility:vis $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        $visibility struct $name(u32);

        impl $name {
            pub(crate) fn new(index: usize) -> $name {
                $name(index as u32)
            }

            pub(crate) fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}

id!(
    /// A phase of one [`Graph`](super::Graph).
    pub PhaseId
);
id!(pub(crate) EventId);
id!(pub(crate) GateId);
id!(pub(crate) NeedId);
id!(pub(crate) ResourceId);
id!(pub(crate) ClusterId);
id!(
    /// An object in the readers' own table, which the graph only carries along.
    pub(crate) ObjectId
);
