# From github.com/envoyproxy/gateway (gateway-helm 1.9.0).
version: 1
kinds:
  - {group: config.gateway.envoyproxy.io, scope: Namespaced, kinds: [EnvoyProxy]}
  - group: gateway.envoyproxy.io
    scope: Namespaced
    kinds: [AuthenticationFilter, Backend, BackendTrafficPolicy, ClientTrafficPolicy, EnvoyExtensionPolicy,
      EnvoyPatchPolicy, EnvoyProxy, HTTPRouteFilter, RateLimitFilter, SecurityPolicy]
