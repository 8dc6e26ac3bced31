# From github.com/istio/istio (base 1.30.3).
version: 1
kinds:
  - {group: extensions.istio.io, scope: Namespaced, kinds: [TrafficExtension, WasmPlugin]}
  - {group: install.istio.io, scope: Namespaced, kinds: [IstioOperator]}
  - group: networking.istio.io
    scope: Namespaced
    kinds: [DestinationRule, EnvoyFilter, Gateway, ProxyConfig, ServiceEntry, Sidecar, VirtualService,
      WorkloadEntry, WorkloadGroup]
  - group: security.istio.io
    scope: Namespaced
    kinds: [AuthorizationPolicy, PeerAuthentication, RequestAuthentication]
  - {group: telemetry.istio.io, scope: Namespaced, kinds: [Telemetry]}
