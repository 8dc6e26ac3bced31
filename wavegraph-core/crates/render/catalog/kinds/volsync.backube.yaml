# From github.com/backube/volsync (volsync 0.16.0).
version: 1
kinds:
  - group: volsync.backube
    kinds: [ReplicationSource, ReplicationDestination]
    controller: volsync
    rules:
      - needs: ["Secret/./${spec.restic.repository}", "PersistentVolumeClaim/./${spec.sourcePVC}"]
  - {group: volsync.backube, scope: Namespaced, kinds: [ReplicationDestination, ReplicationSource]}
