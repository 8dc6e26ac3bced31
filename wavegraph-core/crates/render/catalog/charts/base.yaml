# Derived with `wavegraph catalog learn` from the source of each checked release. The defaults that
# zzz_profile.yaml applies were taken as plain values, so profiles are not followed.
version: 1
charts:
  - name: base
    source: https://github.com/istio/istio (manifests/charts/base)
    checked: [1.18.0, 1.24.2, 1.30.3]
    onlyFrom: [istio]
    rules:
      - until: 1.18.0
        objects:
          - {kind: rbac.authorization.k8s.io/v1/ClusterRole, name: "istiod-${global.istioNamespace:-istio-system}"}
          - {kind: v1/ServiceAccount, name: istiod-service-account, namespace: "${global.istioNamespace:-istio-system}"}
      - until: 1.18.0
        delivery: crd-directory
        objects:
          - {crd: extensions.istio.io/WasmPlugin, served: [v1alpha1]}
          - {crd: networking.istio.io/DestinationRule, served: [v1alpha3, v1beta1]}
          - {crd: networking.istio.io/EnvoyFilter, served: [v1alpha3]}
          - {crd: networking.istio.io/Gateway, served: [v1alpha3, v1beta1]}
          - {crd: networking.istio.io/ProxyConfig, served: [v1beta1]}
          - {crd: networking.istio.io/ServiceEntry, served: [v1alpha3, v1beta1]}
          - {crd: networking.istio.io/Sidecar, served: [v1alpha3, v1beta1]}
          - {crd: networking.istio.io/VirtualService, served: [v1alpha3, v1beta1]}
          - {crd: networking.istio.io/WorkloadEntry, served: [v1alpha3, v1beta1]}
          - {crd: networking.istio.io/WorkloadGroup, served: [v1alpha3, v1beta1]}
          - {crd: security.istio.io/AuthorizationPolicy, served: [v1, v1beta1]}
          - {crd: security.istio.io/PeerAuthentication, served: [v1beta1]}
          - {crd: security.istio.io/RequestAuthentication, served: [v1, v1beta1]}
          - {crd: telemetry.istio.io/Telemetry, served: [v1alpha1]}
          - {crd: install.istio.io/IstioOperator, served: [v1alpha1]}
      - until: 1.24.2
        objects: [{kind: v1/ServiceAccount, name: istio-reader-service-account, namespace: "${global.istioNamespace:-istio-system}"}]
      - since: 1.24.2
        objects:
          - {crd: extensions.istio.io/WasmPlugin, served: [v1alpha1]}
          - {crd: networking.istio.io/DestinationRule, served: [v1, v1alpha3, v1beta1]}
          - {crd: networking.istio.io/EnvoyFilter, served: [v1alpha3]}
          - {crd: networking.istio.io/Gateway, served: [v1, v1alpha3, v1beta1]}
          - {crd: networking.istio.io/ProxyConfig, served: [v1beta1]}
          - {crd: networking.istio.io/ServiceEntry, served: [v1, v1alpha3, v1beta1]}
          - {crd: networking.istio.io/Sidecar, served: [v1, v1alpha3, v1beta1]}
          - {crd: networking.istio.io/VirtualService, served: [v1, v1alpha3, v1beta1]}
          - {crd: networking.istio.io/WorkloadEntry, served: [v1, v1alpha3, v1beta1]}
          - {crd: networking.istio.io/WorkloadGroup, served: [v1, v1alpha3, v1beta1]}
          - {crd: security.istio.io/AuthorizationPolicy, served: [v1, v1beta1]}
          - {crd: security.istio.io/PeerAuthentication, served: [v1, v1beta1]}
          - {crd: security.istio.io/RequestAuthentication, served: [v1, v1beta1]}
          - {crd: telemetry.istio.io/Telemetry, served: [v1, v1alpha1]}
      - {since: 1.30.3, objects: [{crd: extensions.istio.io/TrafficExtension, served: [v1alpha1]}]}
      - since: 1.30.3
        unless: [global.enableReaderRBAC=false]
        objects: [{kind: v1/ServiceAccount, name: istio-reader-service-account, namespace: "${global.istioNamespace:-istio-system}"}]
      - until: 1.18.0
        when: [base.enableCRDTemplates]
        objects:
          - {crd: extensions.istio.io/WasmPlugin, served: [v1alpha1]}
          - {crd: networking.istio.io/DestinationRule, served: [v1alpha3, v1beta1]}
          - {crd: networking.istio.io/EnvoyFilter, served: [v1alpha3]}
          - {crd: networking.istio.io/Gateway, served: [v1alpha3, v1beta1]}
          - {crd: networking.istio.io/ProxyConfig, served: [v1beta1]}
          - {crd: networking.istio.io/ServiceEntry, served: [v1alpha3, v1beta1]}
          - {crd: networking.istio.io/Sidecar, served: [v1alpha3, v1beta1]}
          - {crd: networking.istio.io/VirtualService, served: [v1alpha3, v1beta1]}
          - {crd: networking.istio.io/WorkloadEntry, served: [v1alpha3, v1beta1]}
          - {crd: networking.istio.io/WorkloadGroup, served: [v1alpha3, v1beta1]}
          - {crd: security.istio.io/AuthorizationPolicy, served: [v1, v1beta1]}
          - {crd: security.istio.io/PeerAuthentication, served: [v1beta1]}
          - {crd: security.istio.io/RequestAuthentication, served: [v1, v1beta1]}
          - {crd: telemetry.istio.io/Telemetry, served: [v1alpha1]}
          - {crd: install.istio.io/IstioOperator, served: [v1alpha1]}
