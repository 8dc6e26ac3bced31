# From https://github.com/rancher/local-path-provisioner, at the tags of the checked versions.
version: 1
manifests:
  - repository: rancher/local-path-provisioner
    paths: [deploy/local-path-storage.yaml, deploy]
    checked: [0.0.37]
    rules:
      - objects:
          - {kind: v1/Namespace, name: local-path-storage}
          - {kind: v1/ServiceAccount, name: local-path-provisioner-service-account, namespace: local-path-storage}
          - {kind: rbac.authorization.k8s.io/v1/ClusterRole, name: local-path-provisioner-role}
          - kind: apps/v1/Deployment
            name: local-path-provisioner
            namespace: local-path-storage
            image: docker.io/rancher/local-path-provisioner
          - kind: storage.k8s.io/v1/StorageClass
            name: local-path
            provisioner: rancher.io/local-path
            volumeBindingMode: WaitForFirstConsumer
