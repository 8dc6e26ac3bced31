# From https://github.com/aws/karpenter-provider-aws, at the tags of the checked versions. This is
# its former name.
version: 1
manifests:
  - repository: aws/karpenter
    paths: [pkg/apis/crds]
    crdFiles: [pkg/apis/crds]
    checked: [0.37.0, 1.0.0, 1.14.1]
    rules:
      - until: 0.37.0
        objects:
          - {crd: karpenter.k8s.aws/EC2NodeClass, served: [v1beta1], scope: Cluster}
          - {crd: karpenter.sh/NodeClaim, served: [v1beta1], scope: Cluster}
          - {crd: karpenter.sh/NodePool, served: [v1beta1], scope: Cluster}
      - since: 1.0.0
        until: 1.0.0
        objects:
          - crd: karpenter.k8s.aws/EC2NodeClass
            served: [v1, v1beta1]
            scope: Cluster
            storage: v1
            conversion: {name: karpenter, namespace: kube-system}
          - crd: karpenter.sh/NodeClaim
            served: [v1, v1beta1]
            scope: Cluster
            storage: v1
            conversion: {name: karpenter, namespace: kube-system}
          - crd: karpenter.sh/NodePool
            served: [v1, v1beta1]
            scope: Cluster
            storage: v1
            conversion: {name: karpenter, namespace: kube-system}
      - since: 1.14.1
        objects:
          - {crd: autoscaling.x-k8s.io/CapacityBuffer, served: [v1beta1]}
          - {crd: karpenter.k8s.aws/EC2NodeClass, served: [v1], scope: Cluster}
          - {crd: karpenter.sh/NodeClaim, served: [v1], scope: Cluster}
          - {crd: karpenter.sh/NodeOverlay, served: [v1alpha1], scope: Cluster}
          - {crd: karpenter.sh/NodePool, served: [v1], scope: Cluster}
