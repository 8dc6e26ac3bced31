# From github.com/rook/rook (rook-ceph 1.20.6).
version: 1
kinds:
  - group: objectbucket.io
    kinds: [ObjectBucketClaim]
    awaitedBy: [argocd]
    rules:
      - needs: ["StorageClass/${spec.storageClassName}"]
        provides: ["Secret/./${@name}", "ConfigMap/./${@name}"]
  - {group: objectbucket.io, scope: Cluster, kinds: [ObjectBucket]}
  - {group: objectbucket.io, scope: Namespaced, kinds: [ObjectBucketClaim]}
