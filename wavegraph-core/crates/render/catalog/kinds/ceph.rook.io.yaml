# From github.com/rook/rook (rook-ceph 1.20.6).
version: 1
kinds:
  - {group: ceph.rook.io, kinds: [CephCluster, CephObjectStore], controller: rook-ceph, awaitedBy: [argocd]}
  - {group: ceph.rook.io, kinds: [CephBlockPool, CephFilesystem], controller: rook-ceph}
  - group: ceph.rook.io
    scope: Namespaced
    kinds: [CephBlockPool, CephBlockPoolRadosNamespace, CephBucketNotification, CephBucketTopic,
      CephCOSIDriver, CephClient, CephCluster, CephFilesystem, CephFilesystemMirror,
      CephFilesystemSubVolumeGroup, CephNFS, CephNVMeOFGateway, CephObjectRealm, CephObjectStore,
      CephObjectStoreAccount, CephObjectStoreUser, CephObjectZone, CephObjectZoneGroup, CephRBDMirror]
