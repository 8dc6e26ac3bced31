# From https://github.com/envoyproxy/gateway, at the tags of the checked versions.
version: 1
manifests:
  - repository: envoyproxy/gateway
    paths: [envoy-gateway-crds.yaml]
    checked: [1.9.0]
    rules:
      - objects:
          - {crd: gateway.envoyproxy.io/Backend, served: [v1alpha1]}
          - {crd: gateway.envoyproxy.io/BackendTrafficPolicy, served: [v1alpha1]}
          - {crd: gateway.envoyproxy.io/ClientTrafficPolicy, served: [v1alpha1]}
          - {crd: gateway.envoyproxy.io/EnvoyExtensionPolicy, served: [v1alpha1]}
          - {crd: gateway.envoyproxy.io/EnvoyPatchPolicy, served: [v1alpha1]}
          - {crd: gateway.envoyproxy.io/EnvoyProxy, served: [v1alpha1], large: true}
          - {crd: gateway.envoyproxy.io/HTTPRouteFilter, served: [v1alpha1]}
          - {crd: gateway.envoyproxy.io/SecurityPolicy, served: [v1alpha1], large: true}
