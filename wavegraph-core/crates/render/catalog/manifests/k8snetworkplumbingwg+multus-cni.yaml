# From https://github.com/k8snetworkplumbingwg/multus-cni, at the tags of the checked versions.
version: 1
manifests:
  - repository: k8snetworkplumbingwg/multus-cni
    paths: [deployments/multus-daemonset.yml, deployments/multus-daemonset-thick.yml]
    checked: [4.3.0]
    rules:
      - objects:
          - {crd: k8s.cni.cncf.io/NetworkAttachmentDefinition, served: [v1], plural: network-attachment-definitions}
          - {kind: rbac.authorization.k8s.io/v1/ClusterRole, name: multus}
          - {kind: v1/ServiceAccount, name: multus, namespace: kube-system}
          - {kind: apps/v1/DaemonSet, name: kube-multus-ds, namespace: kube-system, image: ghcr.io/k8snetworkplumbingwg/multus-cni}
