# From https://github.com/backube/volsync, at the tags of the checked versions.
version: 1
manifests:
  - repository: backube/volsync
    paths: [config/crd/bases]
    crdFiles: [config/crd/bases]
    checked: [0.16.0]
    rules:
      - objects:
          - {crd: volsync.backube/ReplicationDestination, served: [v1alpha1]}
          - {crd: volsync.backube/ReplicationSource, served: [v1alpha1]}
