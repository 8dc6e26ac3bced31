# Derived with `wavegraph catalog learn` from the source of each checked release.
version: 1
charts:
  - name: gateway-helm
    source: https://github.com/envoyproxy/gateway (charts/gateway-helm)
    checked: [0.4.0, 1.0.2, 1.4.2, 1.9.0]
    rules:
      - {objects: [{kind: rbac.authorization.k8s.io/v1/ClusterRole, name: "${@fullname}-envoy-gateway-role"}]}
      - until: 0.4.0
        delivery: crd-directory
        objects:
          - {crd: gateway.networking.k8s.io/GatewayClass, served: [v1alpha2, v1beta1], scope: Cluster}
          - {crd: gateway.networking.k8s.io/Gateway, served: [v1alpha2, v1beta1]}
          - {crd: gateway.networking.k8s.io/HTTPRoute, served: [v1alpha2, v1beta1]}
          - {kind: v1/Namespace, name: gateway-system}
          - kind: admissionregistration.k8s.io/v1/ValidatingWebhookConfiguration
            name: gateway-api-admission
            webhooks:
              - failurePolicy: Fail
                clientConfig: {service: {name: gateway-api-admission-server, namespace: gateway-system}}
                rules:
                  - operations: [CREATE, UPDATE]
                    apiGroups: [gateway.networking.k8s.io]
                    resources: [gateways, gatewayclasses, httproutes]
          - kind: v1/Service
            name: gateway-api-admission-server
            namespace: gateway-system
            spec: {selector: {name: gateway-api-admission-server}}
          - kind: apps/v1/Deployment
            name: gateway-api-admission-server
            namespace: gateway-system
            labels: {name: gateway-api-admission-server}
            image: gcr.io/k8s-staging-gateway-api/admission-server
          - {kind: v1/ServiceAccount, name: gateway-api-admission, namespace: gateway-system}
          - {kind: batch/v1/Job, name: gateway-api-admission, namespace: gateway-system}
          - {kind: batch/v1/Job, name: gateway-api-admission-patch, namespace: gateway-system}
          - {crd: config.gateway.envoyproxy.io/EnvoyProxy, served: [v1alpha1]}
          - {crd: gateway.envoyproxy.io/AuthenticationFilter, served: [v1alpha1]}
          - {crd: gateway.envoyproxy.io/RateLimitFilter, served: [v1alpha1]}
      - {until: 1.0.2, objects: [{kind: apps/v1/Deployment, name: envoy-gateway, image: docker.io/envoyproxy/gateway}]}
      - until: 1.0.2
        delivery: crd-directory
        objects:
          - {crd: gateway.networking.k8s.io/GRPCRoute, served: [v1alpha2]}
          - {crd: gateway.networking.k8s.io/ReferenceGrant, served: [v1alpha2, v1beta1]}
      - until: 1.4.2
        objects: [{kind: batch/v1/Job, name: "${@fullname}-certgen", hook: pre-install}, {kind: v1/ServiceAccount, name: envoy-gateway}]
      - until: 1.4.2
        delivery: crd-directory
        objects:
          - {crd: gateway.networking.k8s.io/TCPRoute, served: [v1alpha2]}
          - {crd: gateway.networking.k8s.io/TLSRoute, served: [v1alpha2]}
          - {crd: gateway.networking.k8s.io/UDPRoute, served: [v1alpha2]}
      - since: 1.0.2
        until: 1.0.2
        delivery: crd-directory
        objects: [{crd: gateway.networking.k8s.io/BackendTLSPolicy, served: [v1alpha2]}]
      - since: 1.0.2
        until: 1.4.2
        delivery: crd-directory
        objects:
          - {crd: gateway.networking.k8s.io/GatewayClass, served: [v1, v1beta1], scope: Cluster}
          - {crd: gateway.networking.k8s.io/Gateway, served: [v1, v1beta1]}
          - {crd: gateway.networking.k8s.io/HTTPRoute, served: [v1, v1beta1]}
          - {crd: gateway.envoyproxy.io/BackendTrafficPolicy, served: [v1alpha1]}
          - {crd: gateway.envoyproxy.io/ClientTrafficPolicy, served: [v1alpha1]}
          - {crd: gateway.envoyproxy.io/EnvoyPatchPolicy, served: [v1alpha1]}
          - {crd: gateway.envoyproxy.io/EnvoyProxy, served: [v1alpha1]}
          - {crd: gateway.envoyproxy.io/SecurityPolicy, served: [v1alpha1]}
      - since: 1.4.2
        until: 1.4.2
        delivery: crd-directory
        objects: [{crd: gateway.envoyproxy.io/EnvoyProxy, large: true}]
      - since: 1.4.2
        until: 1.4.2
        objects:
          - kind: apps/v1/Deployment
            name: envoy-gateway
            image: docker.io/envoyproxy/gateway
            needs: ["PriorityClass/${deployment.priorityClassName}"]
      - since: 1.4.2
        until: 1.4.2
        delivery: crd-directory
        objects:
          - {crd: gateway.networking.k8s.io/BackendTLSPolicy, served: [v1alpha3]}
          - {crd: gateway.networking.k8s.io/GRPCRoute, served: [v1]}
          - {crd: gateway.networking.k8s.io/ReferenceGrant, served: [v1beta1]}
          - {crd: gateway.networking.x-k8s.io/XBackendTrafficPolicy, served: [v1alpha1]}
          - {crd: gateway.networking.x-k8s.io/XListenerSet, served: [v1alpha1]}
          - {crd: gateway.envoyproxy.io/Backend, served: [v1alpha1]}
          - {crd: gateway.envoyproxy.io/EnvoyExtensionPolicy, served: [v1alpha1]}
          - {crd: gateway.envoyproxy.io/HTTPRouteFilter, served: [v1alpha1]}
      - since: 1.9.0
        objects:
          - {kind: batch/v1/Job, name: "${@fullname}-certgen", hook: pre-install, namespace: "${namespaceOverride}"}
          - kind: apps/v1/Deployment
            name: envoy-gateway
            image: docker.io/envoyproxy/gateway
            namespace: "${namespaceOverride}"
            needs: ["PriorityClass/${deployment.priorityClassName}"]
            env: ["${deployment.envoyGateway.extraEnv}"]
            volumes: ["${deployment.pod.extraVolumes}"]
          - {kind: v1/ServiceAccount, name: envoy-gateway, namespace: "${namespaceOverride}"}
      - since: 1.9.0
        unless: [crds.enabled=false]
        delivery: crd-directory
        objects:
          - {crd: gateway.networking.k8s.io/BackendTLSPolicy, served: [v1, v1alpha3]}
          - {crd: gateway.networking.k8s.io/GatewayClass, served: [v1, v1beta1], scope: Cluster}
          - {crd: gateway.networking.k8s.io/Gateway, served: [v1, v1beta1]}
          - {crd: gateway.networking.k8s.io/GRPCRoute, served: [v1]}
          - {crd: gateway.networking.k8s.io/HTTPRoute, served: [v1, v1beta1], large: true}
          - {crd: gateway.networking.k8s.io/ListenerSet, served: [v1]}
          - {crd: gateway.networking.k8s.io/ReferenceGrant, served: [v1, v1beta1]}
          - {crd: gateway.networking.k8s.io/TCPRoute, served: [v1, v1alpha2]}
          - {crd: gateway.networking.k8s.io/TLSRoute, served: [v1, v1alpha2, v1alpha3]}
          - {crd: gateway.networking.k8s.io/UDPRoute, served: [v1, v1alpha2]}
          - {crd: gateway.networking.x-k8s.io/XBackend, served: [v1alpha1]}
          - {crd: gateway.networking.x-k8s.io/XBackendTrafficPolicy, served: [v1alpha1]}
          - {crd: gateway.networking.x-k8s.io/XMesh, served: [v1alpha1], scope: Cluster, plural: xmeshes}
          - {crd: gateway.envoyproxy.io/Backend, served: [v1alpha1]}
          - {crd: gateway.envoyproxy.io/BackendTrafficPolicy, served: [v1alpha1]}
          - {crd: gateway.envoyproxy.io/ClientTrafficPolicy, served: [v1alpha1]}
          - {crd: gateway.envoyproxy.io/EnvoyExtensionPolicy, served: [v1alpha1]}
          - {crd: gateway.envoyproxy.io/EnvoyPatchPolicy, served: [v1alpha1]}
          - {crd: gateway.envoyproxy.io/EnvoyProxy, served: [v1alpha1], large: true}
          - {crd: gateway.envoyproxy.io/HTTPRouteFilter, served: [v1alpha1]}
          - {crd: gateway.envoyproxy.io/SecurityPolicy, served: [v1alpha1], large: true}
      - {until: 1.4.2, when: [createNamespace], objects: [{kind: v1/Namespace, name: "${@namespace}"}]}
      - {since: 1.9.0, when: [createNamespace], objects: [{kind: v1/Namespace, name: "${namespaceOverride:-${@namespace}}"}]}
