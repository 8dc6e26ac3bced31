# Derived with `wavegraph catalog learn` from the source of each checked release. Left out, for want
# of their source: the subcharts openebs-ndm.
version: 1
charts:
  - name: localpv-provisioner
    source: https://github.com/openebs/dynamic-localpv-provisioner (deploy/helm/charts)
    checked: [4.0.0]
    rules:
      - {unless: [localpv.enabled=false], objects: [{kind: apps/v1/Deployment, name: "${@fullname}", image: openebs/provisioner-localpv}]}
      - unless: [deviceClass.enabled=false]
        objects:
          - kind: storage.k8s.io/v1/StorageClass
            name: "${deviceClass.name:-openebs-device}"
            provisioner: openebs.io/local
            volumeBindingMode: WaitForFirstConsumer
      - unless: [hostpathClass.enabled=false]
        objects:
          - kind: storage.k8s.io/v1/StorageClass
            name: "${hostpathClass.name:-openebs-hostpath}"
            provisioner: openebs.io/local
            volumeBindingMode: WaitForFirstConsumer
      - {unless: [serviceAccount.create=false], objects: [{kind: v1/ServiceAccount, name: "${serviceAccount.name:-${@fullname}}"}]}
      - {unless: [rbac.create=false], objects: [{kind: rbac.authorization.k8s.io/v1/ClusterRole, name: "${@fullname}"}]}
      - when: [deviceClass.isDefaultClass]
        unless: [deviceClass.enabled=false]
        objects:
          - kind: storage.k8s.io/v1/StorageClass
            name: "${deviceClass.name:-openebs-device}"
            annotations: {storageclass.kubernetes.io/is-default-class: "true"}
            provisioner: openebs.io/local
            volumeBindingMode: WaitForFirstConsumer
      - when: [hostpathClass.isDefaultClass]
        unless: [hostpathClass.enabled=false]
        objects:
          - kind: storage.k8s.io/v1/StorageClass
            name: "${hostpathClass.name:-openebs-hostpath}"
            annotations: {storageclass.kubernetes.io/is-default-class: "true"}
            provisioner: openebs.io/local
            volumeBindingMode: WaitForFirstConsumer
