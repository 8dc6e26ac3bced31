# From github.com/envoyproxy/gateway (gateway-crds-helm 1.9.0). What a health check needs is what the
# conditions Accepted and ResolvedRefs depend on.
version: 1
kinds:
  - group: gateway.networking.k8s.io
    kinds: [Gateway]
    rules:
      - uses: ["GatewayClass/${spec.gatewayClassName}"]
      - each: ["spec.listeners[].tls.certificateRefs[]"]
        ifAwaited: true
        uses: ["${kind:-Secret}/${namespace:-.}/${name}"]
      # cert-manager makes a Certificate for each of these, whether or not the Gateway is programmed.
      - each: ["spec.listeners[].tls.certificateRefs[]"]
        when: ["/metadata.annotations[cert-manager.io/cluster-issuer]"]
        moment: applied
        provides: ["Secret/${namespace:-.}/${name}"]
      - each: ["spec.listeners[].tls.certificateRefs[]"]
        when: ["/metadata.annotations[cert-manager.io/issuer]"]
        moment: applied
        provides: ["Secret/${namespace:-.}/${name}"]
  - group: gateway.networking.k8s.io
    kinds: [GatewayClass]
    rules:
      - {when: [spec.controllerName=gateway.envoyproxy.io/*], ifAwaited: true, uses: [Controller/envoy-gateway]}
      - {when: [spec.controllerName=istio.io/*], ifAwaited: true, uses: [Controller/istiod]}
      - {when: [spec.controllerName=traefik.io/*], ifAwaited: true, uses: [Controller/traefik]}
      - each: [spec.parametersRef]
        ifAwaited: true
        uses: ["${kind}/${namespace}/${name}"]
  - group: gateway.networking.k8s.io
    kinds: [GRPCRoute, HTTPRoute]
    rules:
      - each: ["spec.parentRefs[]"]
        ifAwaited: true
        uses: ["${kind:-Gateway}/${namespace:-.}/${name}"]
      - each: ["spec.rules[].backendRefs[]"]
        ifAwaited: true
        uses: ["${kind:-Service}/${namespace:-.}/${name}"]
  - {group: gateway.networking.k8s.io, scope: Cluster, kinds: [GatewayClass]}
  - group: gateway.networking.k8s.io
    scope: Namespaced
    kinds: [BackendTLSPolicy, GRPCRoute, Gateway, HTTPRoute, ListenerSet, ReferenceGrant, TCPRoute, TLSRoute,
      UDPRoute]
