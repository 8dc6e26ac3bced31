# From the informers of github.com/cilium/cilium (pkg/k8s/client).
version: 1
kinds:
  - group: cilium.io
    scope: Cluster
    kinds: [CiliumClusterwideEnvoyConfig, CiliumClusterwideNetworkPolicy, CiliumEgressGatewayPolicy, CiliumIdentity,
      CiliumLoadBalancerIPPool, CiliumNode]
  - group: cilium.io
    scope: Namespaced
    kinds: [CiliumEndpoint, CiliumEnvoyConfig, CiliumLocalRedirectPolicy, CiliumNetworkPolicy, CiliumNodeConfig]
