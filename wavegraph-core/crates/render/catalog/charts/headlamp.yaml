# Derived with `wavegraph catalog learn` from the source of each checked release.
version: 1
charts:
  - name: headlamp
    source: https://github.com/kubernetes-sigs/headlamp (charts/headlamp)
    checked: [0.45.0]
    rules:
      - objects:
          - kind: apps/v1/Deployment
            name: "${@fullname}"
            image: ghcr.io/headlamp-k8s/headlamp
            namespace: "${namespaceOverride}"
            env: ["${env}"]
            needs: ["PriorityClass/${priorityClassName}"]
            volumes: ["${volumes}"]
      - {objectsFrom: extraManifests}
      - {unless: [config.oidc.secret.create=false], objects: [{kind: v1/Secret, name: oidc, namespace: "${namespaceOverride}"}]}
      - unless: [serviceAccount.create=false]
        objects: [{kind: v1/ServiceAccount, name: "${serviceAccount.name:-${@fullname}}", namespace: "${namespaceOverride}"}]
      - when: [config.oidc.externalSecret.enabled]
        objects:
          - kind: apps/v1/Deployment
            name: "${@fullname}"
            namespace: "${namespaceOverride}"
            needs: ["Secret/./${config.oidc.externalSecret.name}"]
      - when: [httpRoute.enabled]
        objects:
          - kind: gateway.networking.k8s.io/v1/HTTPRoute
            name: "${@fullname}"
            namespace: "${namespaceOverride}"
            annotations: ["${httpRoute.annotations}"]
      - when: [ingress.enabled]
        objects:
          - kind: networking.k8s.io/v1/Ingress
            name: "${@fullname}"
            namespace: "${namespaceOverride}"
            annotations: ["${ingress.annotations}"]
            spec: {ingressClassName: "${ingress.ingressClassName}"}
      - when: [persistentVolumeClaim.enabled]
        objects:
          - kind: v1/PersistentVolumeClaim
            name: "${@fullname}"
            namespace: "${namespaceOverride}"
            spec: {storageClassName: "${persistentVolumeClaim.storageClassName}"}
      - when: [pluginsManager.enabled]
        objects: [{kind: apps/v1/Deployment, name: "${@fullname}", namespace: "${namespaceOverride}", env: ["${pluginsManager.env}"]}]
