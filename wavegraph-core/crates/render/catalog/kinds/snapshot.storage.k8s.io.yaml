# From github.com/piraeusdatastore/helm-charts (snapshot-controller 5.2.0).
version: 1
kinds:
  - {group: snapshot.storage.k8s.io, scope: Cluster, kinds: [VolumeSnapshotClass, VolumeSnapshotContent]}
  - {group: snapshot.storage.k8s.io, scope: Namespaced, kinds: [VolumeSnapshot]}
