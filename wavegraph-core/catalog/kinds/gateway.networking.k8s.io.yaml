# From github.com/envoyproxy/gateway (gateway-crds-helm 1.9.0).
version: 1
kinds:
  - group: gateway.networking.k8s.io
    kinds: [Gateway]
    rules:
      - uses: ["GatewayClass/${spec.gatewayClassName}"]
  - {group: gateway.networking.k8s.io, scope: Cluster, kinds: [GatewayClass]}
  - group: gateway.networking.k8s.io
    scope: Namespaced
    kinds: [BackendTLSPolicy, GRPCRoute, Gateway, HTTPRoute, ListenerSet, ReferenceGrant, TCPRoute, TLSRoute,
      UDPRoute]
