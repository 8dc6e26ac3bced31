# Derived with `wavegraph catalog learn` from the source of each checked release.
version: 1
charts:
  - name: podinfo
    source: https://github.com/stefanprodan/podinfo (charts/podinfo)
    checked: [6.14.1]
    rules:
      - objects:
          - kind: apps/v1/Deployment
            name: "${@fullname}"
            image: ghcr.io/stefanprodan/podinfo
            namespace: "${namespaceOverride}"
            env: ["${extraEnvs}"]
            needs: ["PriorityClass/${priorityClassName}"]
      - when: [certificate.create]
        objects:
          - kind: cert-manager.io/v1/Certificate
            name: "${@fullname}"
            spec: {secretName: "${tls.secretName:-${@fullname}-tls}"}
            namespace: "${namespaceOverride}"
      - when: [grpcRoute.enabled]
        objects:
          - kind: gateway.networking.k8s.io/v1/GRPCRoute
            name: "${@fullname}"
            namespace: "${namespaceOverride}"
            annotations: ["${grpcRoute.annotations}"]
      - when: [hooks.postInstall.job.enabled]
        objects: [{kind: batch/v1/Job, name: "${@fullname}-post-install", hook: post-install, namespace: "${namespaceOverride}"}]
      - when: [hooks.preInstall.job.enabled]
        objects: [{kind: batch/v1/Job, name: "${@fullname}-pre-install", hook: pre-install, namespace: "${namespaceOverride}"}]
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
            spec: {ingressClassName: "${ingress.className}"}
      - {when: [redis.enabled], objects: [{kind: apps/v1/Deployment, name: "${@fullname}-redis", image: docker.io/redis}]}
      - {when: [serviceAccount.enabled], objects: [{kind: v1/ServiceAccount, name: "${serviceAccount.name:-${@fullname}}"}]}
      - when: [serviceMonitor.enabled]
        objects: [{kind: monitoring.coreos.com/v1/ServiceMonitor, name: "${@fullname}", namespace: "${namespaceOverride}"}]
      - when: [tls.enabled]
        objects:
          - {kind: apps/v1/Deployment, name: "${@fullname}", namespace: "${namespaceOverride}", needs: ["Secret/./${tls.secretName}"]}
