# From https://github.com/kubernetes-sigs/gateway-api, at the tags of the checked versions.
version: 1
manifests:
  - repository: kubernetes-sigs/gateway-api
    paths: [standard-install.yaml, config/crd, config/crd/standard]
    crdFiles: [config/crd/standard]
    checked: [0.7.1, 1.0.0, 1.1.0, 1.2.0, 1.3.0, 1.4.0, 1.6.1]
    rules:
      - until: 0.7.1
        objects:
          - {crd: gateway.networking.k8s.io/GatewayClass, served: [v1alpha2, v1beta1], scope: Cluster}
          - {crd: gateway.networking.k8s.io/Gateway, served: [v1alpha2, v1beta1]}
          - {crd: gateway.networking.k8s.io/HTTPRoute, served: [v1alpha2, v1beta1]}
      - until: 1.0.0
        objects:
          - {crd: gateway.networking.k8s.io/ReferenceGrant, served: [v1alpha2, v1beta1]}
      - since: 1.0.0
        objects:
          - {crd: gateway.networking.k8s.io/GatewayClass, served: [v1, v1beta1], scope: Cluster}
          - {crd: gateway.networking.k8s.io/Gateway, served: [v1, v1beta1]}
          - {crd: gateway.networking.k8s.io/HTTPRoute, served: [v1, v1beta1]}
      - since: 1.1.0
        objects:
          - {crd: gateway.networking.k8s.io/GRPCRoute, served: [v1]}
      - since: 1.1.0
        until: 1.4.0
        objects:
          - {crd: gateway.networking.k8s.io/ReferenceGrant, served: [v1beta1]}
      - since: 1.4.0
        objects:
          - {crd: gateway.networking.k8s.io/BackendTLSPolicy, served: [v1]}
      - since: 1.6.1
        objects:
          - {crd: gateway.networking.k8s.io/ListenerSet, served: [v1]}
          - {crd: gateway.networking.k8s.io/ReferenceGrant, served: [v1, v1beta1]}
          - {crd: gateway.networking.k8s.io/TCPRoute, served: [v1]}
          - {crd: gateway.networking.k8s.io/TLSRoute, served: [v1]}
          - {crd: gateway.networking.k8s.io/UDPRoute, served: [v1]}
  - repository: kubernetes-sigs/gateway-api
    paths: [experimental-install.yaml, config/crd/experimental]
    crdFiles: [config/crd/experimental]
    checked: [0.7.1, 1.0.0, 1.1.0, 1.2.0, 1.3.0, 1.4.0, 1.6.1]
    rules:
      - until: 0.7.1
        objects:
          - {crd: gateway.networking.k8s.io/GatewayClass, served: [v1alpha2, v1beta1], scope: Cluster}
          - {crd: gateway.networking.k8s.io/Gateway, served: [v1alpha2, v1beta1]}
          - {crd: gateway.networking.k8s.io/HTTPRoute, served: [v1alpha2, v1beta1]}
      - until: 1.0.0
        objects:
          - {crd: gateway.networking.k8s.io/GRPCRoute, served: [v1alpha2]}
      - until: 1.1.0
        objects:
          - {crd: gateway.networking.k8s.io/ReferenceGrant, served: [v1alpha2, v1beta1]}
      - until: 1.3.0
        objects:
          - {crd: gateway.networking.k8s.io/TLSRoute, served: [v1alpha2]}
      - until: 1.4.0
        objects:
          - {crd: gateway.networking.k8s.io/TCPRoute, served: [v1alpha2]}
          - {crd: gateway.networking.k8s.io/UDPRoute, served: [v1alpha2]}
      - since: 1.0.0
        objects:
          - {crd: gateway.networking.k8s.io/GatewayClass, served: [v1, v1beta1], scope: Cluster}
          - {crd: gateway.networking.k8s.io/Gateway, served: [v1, v1beta1]}
          - {crd: gateway.networking.k8s.io/HTTPRoute, served: [v1, v1beta1]}
      - since: 1.4.0
        objects: [{crd: gateway.networking.k8s.io/HTTPRoute, large: true}]
      - since: 1.0.0
        until: 1.0.0
        objects:
          - {crd: gateway.networking.k8s.io/BackendTLSPolicy, served: [v1alpha2]}
      - since: 1.1.0
        until: 1.1.0
        objects:
          - {crd: gateway.networking.k8s.io/GRPCRoute, served: [v1, v1alpha2]}
      - since: 1.1.0
        until: 1.2.0
        objects:
          - {crd: gateway.networking.k8s.io/BackendLBPolicy, served: [v1alpha2]}
      - since: 1.1.0
        until: 1.3.0
        objects:
          - {crd: gateway.networking.k8s.io/BackendTLSPolicy, served: [v1alpha3]}
      - since: 1.2.0
        objects:
          - {crd: gateway.networking.k8s.io/GRPCRoute, served: [v1]}
      - since: 1.2.0
        until: 1.4.0
        objects:
          - {crd: gateway.networking.k8s.io/ReferenceGrant, served: [v1beta1]}
      - since: 1.3.0
        objects:
          - {crd: gateway.networking.x-k8s.io/XBackendTrafficPolicy, served: [v1alpha1]}
      - since: 1.3.0
        until: 1.4.0
        objects:
          - {crd: gateway.networking.x-k8s.io/XListenerSet, served: [v1alpha1]}
      - since: 1.4.0
        objects:
          - {crd: gateway.networking.k8s.io/BackendTLSPolicy, served: [v1, v1alpha3]}
          - {crd: gateway.networking.x-k8s.io/XMesh, served: [v1alpha1], scope: Cluster, plural: xmeshes}
      - since: 1.4.0
        until: 1.4.0
        objects:
          - {crd: gateway.networking.k8s.io/TLSRoute, served: [v1alpha2, v1alpha3]}
      - since: 1.6.1
        objects:
          - {crd: gateway.networking.k8s.io/ListenerSet, served: [v1]}
          - {crd: gateway.networking.k8s.io/ReferenceGrant, served: [v1, v1beta1]}
          - {crd: gateway.networking.k8s.io/TCPRoute, served: [v1, v1alpha2]}
          - {crd: gateway.networking.k8s.io/TLSRoute, served: [v1, v1alpha2, v1alpha3]}
          - {crd: gateway.networking.k8s.io/UDPRoute, served: [v1, v1alpha2]}
          - {crd: gateway.networking.x-k8s.io/XBackend, served: [v1alpha1]}
