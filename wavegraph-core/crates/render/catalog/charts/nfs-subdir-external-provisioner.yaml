# Derived with `wavegraph catalog learn` from the source of each checked release.
version: 1
charts:
  - name: nfs-subdir-external-provisioner
    source: https://github.com/kubernetes-sigs/nfs-subdir-external-provisioner (charts/nfs-subdir-external-provisioner)
    checked: [4.0.18]
    rules:
      - {unless: [rbac.create=false], objects: [{kind: rbac.authorization.k8s.io/v1/ClusterRole, name: "${@fullname}-runner"}]}
      - objects:
          - kind: apps/v1/Deployment
            name: "${@fullname}"
            image: registry.k8s.io/sig-storage/nfs-subdir-external-provisioner
            needs: ["PriorityClass/${priorityClassName}"]
      - {unless: [serviceAccount.create=false], objects: [{kind: v1/ServiceAccount, name: "${serviceAccount.name:-${@fullname}}"}]}
      - unless: [storageClass.create=false]
        objects:
          - kind: storage.k8s.io/v1/StorageClass
            name: "${storageClass.name:-nfs-client}"
            provisioner: "cluster.local/${@fullname}"
            volumeBindingMode: Immediate
            annotations: ["${storageClass.annotations}"]
      - when: [storageClass.defaultClass]
        unless: [storageClass.create=false]
        objects:
          - kind: storage.k8s.io/v1/StorageClass
            name: "${storageClass.name:-nfs-client}"
            annotations: [{storageclass.kubernetes.io/is-default-class: "true"}, "${storageClass.annotations}"]
            provisioner: "cluster.local/${@fullname}"
            volumeBindingMode: Immediate
