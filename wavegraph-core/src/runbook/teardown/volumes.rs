//! Whether a volume outlives its claim.

use rustc_hash::FxHashMap;
use wavegraph_graph::events::ClusterId;

use crate::engines::Placed;
use crate::runbook::context::RunbookContext;

const DEFAULT_CLASS: &str = "storageclass.kubernetes.io/is-default-class";

/// The storage classes and volumes that the repository defines. Any other is taken to delete its data.
pub(super) struct Storage<'a> {
    classes: FxHashMap<ClusterId, Vec<&'a Placed>>,
    volumes: FxHashMap<ClusterId, Vec<&'a Placed>>,
}

impl<'a> Storage<'a> {
    pub(super) fn new(context: &RunbookContext<'a>) -> Storage<'a> {
        let mut storage = Storage {
            classes: FxHashMap::default(),
            volumes: FxHashMap::default(),
        };
        for (_, placed) in context.analysis.assembly.objects() {
            if placed.object.is("storage.k8s.io", "StorageClass") {
                storage
                    .classes
                    .entry(placed.cluster)
                    .or_default()
                    .push(placed);
            } else if placed.object.is("", "PersistentVolume") {
                storage
                    .volumes
                    .entry(placed.cluster)
                    .or_default()
                    .push(placed);
            }
        }
        storage
    }

    /// Whether all the claims of `owner`, which are of these classes, leave their volumes behind.
    pub(super) fn retains(&self, owner: &Placed, claims: &[Option<String>]) -> bool {
        if let Some(volume) = self.bound_volume(owner) {
            // A volume that is written by hand is retained unless it says otherwise.
            return matches!(
                volume
                    .object
                    .spec()
                    .field("persistentVolumeReclaimPolicy")
                    .str(),
                "" | "Retain"
            );
        }
        let spec = owner.object.spec();
        let binds_unknown_volume = spec.field("volumeName").non_empty().is_some()
            || spec.field("storageClassName").as_str() == Some("");
        !binds_unknown_volume
            && !claims.is_empty()
            && claims
                .iter()
                .all(|class| self.class_retains(owner.cluster, class.as_deref()))
    }

    fn bound_volume(&self, claim: &Placed) -> Option<&'a Placed> {
        let volumes = self
            .volumes
            .get(&claim.cluster)
            .filter(|_| claim.object.is("", "PersistentVolumeClaim"))?;
        volumes
            .iter()
            .copied()
            .find(|volume| is_bound(volume, claim))
    }

    fn class_retains(&self, cluster: ClusterId, name: Option<&str>) -> bool {
        let is_meant = |class: &&&Placed| match name {
            Some(name) => class.object.name() == name,
            None => class.object.annotation(DEFAULT_CLASS).str() == "true",
        };
        let mut classes = self
            .classes
            .get(&cluster)
            .into_iter()
            .flatten()
            .filter(is_meant)
            .peekable();
        classes.peek().is_some()
            && classes.all(|class| class.object.node.field("reclaimPolicy").str() == "Retain")
    }
}

/// Whether either of the two names the other.
fn is_bound(volume: &Placed, claim: &Placed) -> bool {
    let reserved = volume.object.spec().field("claimRef");
    volume.object.name() == claim.object.spec().field("volumeName").str()
        || reserved.field("name").str() == claim.object.name()
            && reserved.field("namespace").str() == claim.namespace
}
