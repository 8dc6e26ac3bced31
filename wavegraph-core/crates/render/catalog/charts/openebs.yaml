# Derived with `wavegraph catalog learn` from the source of each checked release. Left out, for want
# of their source: the subcharts lvm-localpv, mayastor, openebs-ndm, zfs-localpv.
version: 1
charts:
  - name: openebs
    source: https://github.com/openebs/openebs (charts)
    checked: [4.2.0]
    rules:
      - unless: [openebs-crds.csi.volumeSnapshots.enabled=false]
        objects:
          - {crd: snapshot.storage.k8s.io/VolumeSnapshotClass, served: [v1], scope: Cluster}
          - {crd: snapshot.storage.k8s.io/VolumeSnapshotContent, served: [v1], scope: Cluster}
          - {crd: snapshot.storage.k8s.io/VolumeSnapshot, served: [v1]}
      - unless: [localpv-provisioner.localpv.enabled=false]
        objects: [{kind: apps/v1/Deployment, name: "${@release}-localpv-provisioner", image: openebs/provisioner-localpv}]
      - unless: [localpv-provisioner.deviceClass.enabled=false]
        objects:
          - kind: storage.k8s.io/v1/StorageClass
            name: "${localpv-provisioner.deviceClass.name:-openebs-device}"
            provisioner: openebs.io/local
            volumeBindingMode: WaitForFirstConsumer
      - unless: [localpv-provisioner.hostpathClass.enabled=false]
        objects:
          - kind: storage.k8s.io/v1/StorageClass
            name: "${localpv-provisioner.hostpathClass.name:-openebs-hostpath}"
            provisioner: openebs.io/local
            volumeBindingMode: WaitForFirstConsumer
      - unless: [localpv-provisioner.serviceAccount.create=false]
        objects: [{kind: v1/ServiceAccount, name: "${localpv-provisioner.serviceAccount.name:-${@release}-localpv-provisioner}"}]
      - unless: [localpv-provisioner.rbac.create=false]
        objects: [{kind: rbac.authorization.k8s.io/v1/ClusterRole, name: "${@release}-localpv-provisioner"}]
      - when: [localpv-provisioner.deviceClass.isDefaultClass]
        unless: [localpv-provisioner.deviceClass.enabled=false]
        objects:
          - kind: storage.k8s.io/v1/StorageClass
            name: "${localpv-provisioner.deviceClass.name:-openebs-device}"
            annotations: {storageclass.kubernetes.io/is-default-class: "true"}
            provisioner: openebs.io/local
            volumeBindingMode: WaitForFirstConsumer
      - when: [localpv-provisioner.hostpathClass.isDefaultClass]
        unless: [localpv-provisioner.hostpathClass.enabled=false]
        objects:
          - kind: storage.k8s.io/v1/StorageClass
            name: "${localpv-provisioner.hostpathClass.name:-openebs-hostpath}"
            annotations: {storageclass.kubernetes.io/is-default-class: "true"}
            provisioner: openebs.io/local
            volumeBindingMode: WaitForFirstConsumer
