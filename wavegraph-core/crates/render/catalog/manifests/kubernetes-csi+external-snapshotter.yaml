# From https://github.com/kubernetes-csi/external-snapshotter, at the tags of the checked versions.
version: 1
manifests:
  - repository: kubernetes-csi/external-snapshotter
    paths: [client/config/crd]
    crdFiles: [client/config/crd]
    checked: [6.2.0, 8.6.0]
    rules:
      - objects:
          - {crd: snapshot.storage.k8s.io/VolumeSnapshotClass, served: [v1], scope: Cluster}
          - {crd: snapshot.storage.k8s.io/VolumeSnapshotContent, served: [v1], scope: Cluster}
          - {crd: snapshot.storage.k8s.io/VolumeSnapshot, served: [v1]}
      - since: 8.6.0
        objects:
          - {crd: groupsnapshot.storage.k8s.io/VolumeGroupSnapshotClass, served: [v1, v1beta1, v1beta2], scope: Cluster}
          - {crd: groupsnapshot.storage.k8s.io/VolumeGroupSnapshotContent, served: [v1, v1beta1, v1beta2], scope: Cluster}
          - {crd: groupsnapshot.storage.k8s.io/VolumeGroupSnapshot, served: [v1, v1beta1, v1beta2]}
  - repository: kubernetes-csi/external-snapshotter
    paths: [deploy/kubernetes/snapshot-controller]
    checked: [6.2.0, 8.6.0]
    rules:
      - objects:
          - {kind: v1/ServiceAccount, name: snapshot-controller, namespace: kube-system}
          - {kind: rbac.authorization.k8s.io/v1/ClusterRole, name: snapshot-controller-runner}
          - kind: apps/v1/Deployment
            name: snapshot-controller
            namespace: kube-system
            image: registry.k8s.io/sig-storage/snapshot-controller
