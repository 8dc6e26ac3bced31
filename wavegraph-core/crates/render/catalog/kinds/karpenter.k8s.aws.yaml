# From github.com/aws/karpenter-provider-aws (karpenter-crd 1.14.1).
version: 1
kinds:
  - {group: karpenter.k8s.aws, kinds: [EC2NodeClass], controller: karpenter}
  - {group: karpenter.k8s.aws, scope: Cluster, kinds: [EC2NodeClass]}
