# Derived with `wavegraph catalog learn` from the source of each checked release.
version: 1
charts:
  - name: rook-ceph-cluster
    source: https://github.com/rook/rook (deploy/charts/rook-ceph-cluster)
    checked: [1.14.9, 1.20.6]
    rules:
      - objects:
          - {kind: ceph.rook.io/v1/CephBlockPool, name: ceph-blockpool}
          - kind: storage.k8s.io/v1/StorageClass
            name: ceph-block
            annotations: {storageclass.kubernetes.io/is-default-class: "true"}
            provisioner: "${operatorNamespace:-rook-ceph}.rbd.csi.ceph.com"
            volumeBindingMode: Immediate
          - {kind: ceph.rook.io/v1/CephFilesystemSubVolumeGroup, name: ceph-filesystem-csi}
          - {kind: ceph.rook.io/v1/CephFilesystem, name: ceph-filesystem}
          - kind: storage.k8s.io/v1/StorageClass
            name: ceph-filesystem
            annotations: {storageclass.kubernetes.io/is-default-class: "false"}
            provisioner: "${operatorNamespace:-rook-ceph}.cephfs.csi.ceph.com"
            volumeBindingMode: Immediate
          - {kind: ceph.rook.io/v1/CephObjectStore, name: ceph-objectstore}
          - kind: storage.k8s.io/v1/StorageClass
            name: ceph-bucket
            provisioner: "${@namespace}.ceph.rook.io/bucket"
            volumeBindingMode: Immediate
          - {kind: v1/ServiceAccount, name: rook-ceph-osd}
          - {kind: v1/ServiceAccount, name: rook-ceph-mgr}
          - {kind: v1/ServiceAccount, name: rook-ceph-cmd-reporter}
          - {kind: v1/ServiceAccount, name: rook-ceph-purge-osd}
          - {kind: v1/ServiceAccount, name: rook-ceph-rgw}
          - {kind: v1/ServiceAccount, name: rook-ceph-default}
      - omittedWithout: security.openshift.io/SecurityContextConstraints
        objects: [{kind: security.openshift.io/v1/SecurityContextConstraints, name: "rook-cluster-${@namespace}"}]
      - {until: 1.14.9, objects: [{kind: ceph.rook.io/v1/CephCluster, name: "${@namespace}"}]}
      - since: 1.20.6
        objects:
          - {kind: ceph.rook.io/v1/CephCluster, name: "${@namespace}", annotations: ["${cephClusterMetadata.annotations}"]}
          - {kind: v1/ServiceAccount, name: rook-ceph-nvmeof}
      - when: [cephBlockPoolsVolumeSnapshotClass.enabled]
        objects:
          - kind: snapshot.storage.k8s.io/v1/VolumeSnapshotClass
            name: "${cephBlockPoolsVolumeSnapshotClass.name:-ceph-block}"
            annotations: ["${cephBlockPoolsVolumeSnapshotClass.annotations}"]
      - when: [cephFileSystemVolumeSnapshotClass.enabled]
        objects:
          - kind: snapshot.storage.k8s.io/v1/VolumeSnapshotClass
            name: "${cephFileSystemVolumeSnapshotClass.name:-ceph-filesystem}"
            annotations: ["${cephFileSystemVolumeSnapshotClass.annotations}"]
      - when: [monitoring.createPrometheusRules]
        objects:
          - kind: monitoring.coreos.com/v1/PrometheusRule
            name: prometheus-ceph-rules
            namespace: "${monitoring.rulesNamespaceOverride}"
            annotations: ["${monitoring.prometheusRule.annotations}"]
      - when: [toolbox.enabled]
        objects:
          - kind: apps/v1/Deployment
            name: rook-ceph-tools
            image: quay.io/ceph/ceph
            needs: ["PriorityClass/${toolbox.priorityClassName}"]

      # The rules below were written from the source, since probing cannot find them.
      - each: ["cephBlockPools[].storageClass", "cephFileSystems[].storageClass", "cephObjectStores[].storageClass"]
        when: [enabled]
        objects: [{kind: storage.k8s.io/v1/StorageClass, name: "${name}", volumeBindingMode: "${volumeBindingMode}"}]
