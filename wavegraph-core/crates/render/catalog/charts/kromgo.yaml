# Derived with `wavegraph catalog learn` from the source of each checked release.
version: 1
charts:
  - name: kromgo
    source: https://github.com/home-operations/kromgo (charts/kromgo)
    checked: [0.16.0]
    rules:
      - objects:
          - kind: apps/v1/Deployment
            name: "${@fullname}"
            image: ghcr.io/home-operations/kromgo
            needs: ["ConfigMap/./${existingConfigMap}", "Secret/./${secret.existingSecret}"]
            volumes: ["${volumes}"]
            env: ["${server.extraEnv}"]
      - {unless: [serviceAccount.create=false], objects: [{kind: v1/ServiceAccount, name: "${serviceAccount.name:-${@fullname}}"}]}
      - when: [httpRoute.enabled]
        objects: [{kind: gateway.networking.k8s.io/v1/HTTPRoute, name: "${@fullname}", annotations: ["${httpRoute.annotations}"]}]
      - when: [ingress.enabled]
        objects:
          - kind: networking.k8s.io/v1/Ingress
            name: "${@fullname}"
            annotations: ["${ingress.annotations}"]
            spec: {ingressClassName: "${ingress.className}"}
      - when: [monitoring.serviceMonitor.enabled]
        objects:
          - {kind: monitoring.coreos.com/v1/ServiceMonitor, name: "${@fullname}", annotations: ["${monitoring.serviceMonitor.annotations}"]}
