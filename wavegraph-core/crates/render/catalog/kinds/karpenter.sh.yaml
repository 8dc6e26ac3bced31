# From github.com/aws/karpenter-provider-aws (karpenter-crd 1.14.1).
version: 1
kinds:
  - {group: karpenter.sh, kinds: [NodePool], controller: karpenter}
  - group: karpenter.sh
    kinds: [NodePool]
    rules:
      - {each: [spec.template.spec.nodeClassRef], ifAwaited: true, uses: ["${kind}/${name}"]}
  - {group: karpenter.sh, scope: Cluster, kinds: [NodeClaim, NodeOverlay, NodePool]}
