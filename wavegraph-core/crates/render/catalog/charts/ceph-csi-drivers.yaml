# Derived with `wavegraph catalog learn` from the source of each checked release.
version: 1
charts:
  - name: ceph-csi-drivers
    source: https://github.com/ceph/ceph-csi-operator (deploy/charts/ceph-csi-drivers)
    checked: [1.0.4]
    rules:
      - unless: [drivers.cephfs.enabled=false]
        objects:
          - {kind: rbac.authorization.k8s.io/v1/ClusterRole, name: cephfs-csi-ceph-com-ctrlplugin-cr}
          - {kind: csi.ceph.io/v1/Driver, name: cephfs.csi.ceph.com}
          - {kind: v1/ServiceAccount, name: cephfs-csi-ceph-com-ctrlplugin-sa}
          - {kind: v1/ServiceAccount, name: cephfs-csi-ceph-com-nodeplugin-sa}
      - unless: [drivers.nfs.enabled=false]
        objects:
          - {kind: csi.ceph.io/v1/Driver, name: nfs.csi.ceph.com}
          - {kind: v1/ServiceAccount, name: nfs-csi-ceph-com-ctrlplugin-sa}
          - {kind: v1/ServiceAccount, name: nfs-csi-ceph-com-nodeplugin-sa}
      - unless: [drivers.nvmeof.enabled=false]
        objects:
          - {kind: csi.ceph.io/v1/Driver, name: nvmeof.csi.ceph.com}
          - {kind: v1/ServiceAccount, name: nvmeof-csi-ceph-com-ctrlplugin-sa}
          - {kind: v1/ServiceAccount, name: nvmeof-csi-ceph-com-nodeplugin-sa}
      - unless: [drivers.rbd.enabled=false]
        objects:
          - {kind: csi.ceph.io/v1/Driver, name: rbd.csi.ceph.com}
          - {kind: v1/ServiceAccount, name: rbd-csi-ceph-com-ctrlplugin-sa}
          - {kind: v1/ServiceAccount, name: rbd-csi-ceph-com-nodeplugin-sa}
      - unless: [operatorConfig.create=false]
        objects: [{kind: csi.ceph.io/v1/OperatorConfig, name: ceph-csi-operator-config, namespace: "${operatorConfig.namespace}"}]
