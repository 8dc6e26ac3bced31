# Derived with `wavegraph catalog learn` from the source of each checked release.
version: 1
charts:
  - name: konflate
    source: https://github.com/home-operations/konflate (charts/konflate)
    checked: [0.6.1]
    rules:
      - objects:
          - kind: apps/v1/Deployment
            name: "${@fullname}"
            image: ghcr.io/home-operations/konflate
            needs: ["PriorityClass/${priorityClassName}", "Secret/./${secret.existingSecret}", "Secret/./${tls.extraCaCertsSecret}"]
            volumes: ["${volumes}"]
            env: ["${config.extraEnv}"]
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
      - when: [persistence.enabled]
        objects: [{kind: apps/v1/Deployment, name: "${@fullname}", needs: ["PersistentVolumeClaim/./${persistence.existingClaim}"]}]
      - when: [persistence.enabled]
        unless: [persistence.existingClaim]
        objects: [{kind: v1/PersistentVolumeClaim, name: "${@fullname}-cache", spec: {storageClassName: "${persistence.storageClass}"}}]
      - when: [networkPolicy.type=calico, networkPolicy.enabled]
        objects: [{kind: projectcalico.org/v3/NetworkPolicy, name: "${@fullname}"}]
      - when: [networkPolicy.type=cilium, networkPolicy.enabled]
        objects: [{kind: cilium.io/v2/CiliumNetworkPolicy, name: "${@fullname}"}]
