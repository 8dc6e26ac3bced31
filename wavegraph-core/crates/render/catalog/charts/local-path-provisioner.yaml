# Derived with `wavegraph catalog learn` from the source of each checked release.
version: 1
charts:
  - name: local-path-provisioner
    source: https://github.com/rancher/local-path-provisioner (deploy/chart/local-path-provisioner)
    checked: [0.0.37]
    rules:
      - {unless: [rbac.create=false], objects: [{kind: rbac.authorization.k8s.io/v1/ClusterRole, name: "${@fullname}"}]}
      - objects:
          - kind: apps/v1/Deployment
            name: "${@fullname}"
            image: docker.io/rancher/local-path-provisioner
            namespace: "${namespaceOverride}"
            needs: ["PriorityClass/${priorityClassName}"]
      - unless: [serviceAccount.create=false]
        objects: [{kind: v1/ServiceAccount, name: "${serviceAccount.name:-${@fullname}}", namespace: "${namespaceOverride}"}]
      - unless: [storageClass.create=false]
        objects:
          - kind: storage.k8s.io/v1/StorageClass
            name: "${storageClass.name:-local-path}"
            annotations: [{storageclass.kubernetes.io/is-default-class: "false"}, "${storageClass.annotations}"]
            provisioner: "cluster.local/${@fullname}"
            volumeBindingMode: WaitForFirstConsumer
      - when: [storageClass.defaultClass]
        unless: [storageClass.create=false]
        objects:
          - kind: storage.k8s.io/v1/StorageClass
            name: "${storageClass.name:-local-path}"
            annotations: [{storageclass.kubernetes.io/is-default-class: "true"}, "${storageClass.annotations}"]
            provisioner: "cluster.local/${@fullname}"
            volumeBindingMode: WaitForFirstConsumer
