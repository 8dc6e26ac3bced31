# Derived with `wavegraph catalog learn` from the source of each checked release.
version: 1
charts:
  - name: gateway-crds-helm
    source: https://github.com/envoyproxy/gateway (charts/gateway-crds-helm)
    checked: [1.4.0, 1.9.0]
    rules:
      - when: [crds.envoyGateway.enabled]
        objects:
          - {crd: gateway.envoyproxy.io/Backend, served: [v1alpha1]}
          - {crd: gateway.envoyproxy.io/BackendTrafficPolicy, served: [v1alpha1]}
          - {crd: gateway.envoyproxy.io/ClientTrafficPolicy, served: [v1alpha1]}
          - {crd: gateway.envoyproxy.io/EnvoyExtensionPolicy, served: [v1alpha1]}
          - {crd: gateway.envoyproxy.io/EnvoyPatchPolicy, served: [v1alpha1]}
          - {crd: gateway.envoyproxy.io/EnvoyProxy, served: [v1alpha1], large: true}
          - {crd: gateway.envoyproxy.io/HTTPRouteFilter, served: [v1alpha1]}
          - {crd: gateway.envoyproxy.io/SecurityPolicy, served: [v1alpha1]}
      - since: 1.9.0
        when: [crds.envoyGateway.enabled]
        objects: [{crd: gateway.envoyproxy.io/SecurityPolicy, large: true}]
      - when: [crds.gatewayAPI.enabled]
        objects:
          - {crd: gateway.networking.k8s.io/GatewayClass, served: [v1, v1beta1], scope: Cluster}
          - {crd: gateway.networking.k8s.io/Gateway, served: [v1, v1beta1]}
          - {crd: gateway.networking.k8s.io/GRPCRoute, served: [v1]}
          - {crd: gateway.networking.k8s.io/HTTPRoute, served: [v1, v1beta1]}
          - {crd: gateway.networking.x-k8s.io/XBackendTrafficPolicy, served: [v1alpha1]}
      - since: 1.9.0
        when: [crds.gatewayAPI.enabled]
        unless: [crds.gatewayAPI.channel=standard]
        objects: [{crd: gateway.networking.k8s.io/HTTPRoute, large: true}]
      - until: 1.4.0
        when: [crds.gatewayAPI.enabled]
        objects:
          - {crd: gateway.networking.k8s.io/BackendTLSPolicy, served: [v1alpha3]}
          - {crd: gateway.networking.k8s.io/ReferenceGrant, served: [v1beta1]}
          - {crd: gateway.networking.k8s.io/TCPRoute, served: [v1alpha2]}
          - {crd: gateway.networking.k8s.io/TLSRoute, served: [v1alpha2]}
          - {crd: gateway.networking.k8s.io/UDPRoute, served: [v1alpha2]}
          - {crd: gateway.networking.x-k8s.io/XListenerSet, served: [v1alpha1]}
      - since: 1.9.0
        when: [crds.gatewayAPI.enabled]
        objects:
          - {crd: gateway.networking.k8s.io/BackendTLSPolicy, served: [v1, v1alpha3]}
          - {crd: gateway.networking.k8s.io/ListenerSet, served: [v1]}
          - {crd: gateway.networking.k8s.io/ReferenceGrant, served: [v1, v1beta1]}
          - {crd: gateway.networking.k8s.io/TCPRoute, served: [v1, v1alpha2]}
          - {crd: gateway.networking.k8s.io/TLSRoute, served: [v1, v1alpha2, v1alpha3]}
          - {crd: gateway.networking.k8s.io/UDPRoute, served: [v1, v1alpha2]}
          - {crd: gateway.networking.x-k8s.io/XBackend, served: [v1alpha1]}
          - {crd: gateway.networking.x-k8s.io/XMesh, served: [v1alpha1], scope: Cluster, plural: xmeshes}
