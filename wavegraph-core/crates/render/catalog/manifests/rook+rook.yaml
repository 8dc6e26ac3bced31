# From https://github.com/rook/rook, at the tags of the checked versions.
version: 1
manifests:
  - repository: rook/rook
    paths: [deploy/examples/crds.yaml]
    checked: [1.20.6]
    rules:
      - objects:
          - {crd: ceph.rook.io/CephBlockPoolRadosNamespace, served: [v1]}
          - {crd: ceph.rook.io/CephBlockPool, served: [v1]}
          - {crd: ceph.rook.io/CephBucketNotification, served: [v1]}
          - {crd: ceph.rook.io/CephBucketTopic, served: [v1]}
          - {crd: ceph.rook.io/CephClient, served: [v1]}
          - {crd: ceph.rook.io/CephCluster, served: [v1]}
          - {crd: ceph.rook.io/CephCOSIDriver, served: [v1]}
          - {crd: ceph.rook.io/CephFilesystemMirror, served: [v1]}
          - {crd: ceph.rook.io/CephFilesystem, served: [v1]}
          - {crd: ceph.rook.io/CephFilesystemSubVolumeGroup, served: [v1]}
          - {crd: ceph.rook.io/CephNFS, served: [v1]}
          - {crd: ceph.rook.io/CephNVMeOFGateway, served: [v1]}
          - {crd: ceph.rook.io/CephObjectRealm, served: [v1]}
          - {crd: ceph.rook.io/CephObjectStoreAccount, served: [v1]}
          - {crd: ceph.rook.io/CephObjectStore, served: [v1]}
          - {crd: ceph.rook.io/CephObjectStoreUser, served: [v1]}
          - {crd: ceph.rook.io/CephObjectZoneGroup, served: [v1]}
          - {crd: ceph.rook.io/CephObjectZone, served: [v1]}
          - {crd: ceph.rook.io/CephRBDMirror, served: [v1]}
          - {crd: objectbucket.io/ObjectBucketClaim, served: [v1alpha1]}
          - {crd: objectbucket.io/ObjectBucket, served: [v1alpha1], scope: Cluster}
