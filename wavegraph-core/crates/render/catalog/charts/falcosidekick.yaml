# Derived with `wavegraph catalog learn` from the source of each checked release.
version: 1
charts:
  - name: falcosidekick
    source: https://github.com/falcosecurity/charts (charts/falcosidekick)
    checked: [0.14.0]
    rules:
      - objects:
          - kind: apps/v1/Deployment
            name: "${@fullname}"
            image: docker.io/falcosecurity/falcosidekick
            volumes: ["${extraVolumes}"]
            needs: ["PriorityClass/${priorityClassName}", "Secret/./${config.existingSecret}"]
            env: ["${config.extraEnv}"]
          - {kind: v1/ServiceAccount, name: "${@fullname}"}
          - {kind: v1/Secret, name: "${@fullname}"}
      - when: [httproute.enabled]
        objects:
          - kind: gateway.networking.k8s.io/v1/HTTPRoute
            name: "${@fullname}"
            annotations: ["${customAnnotations}", "${httproute.annotations}"]
      - when: [ingress.enabled]
        objects:
          - kind: networking.k8s.io/v1/Ingress
            name: "${@fullname}"
            annotations: ["${customAnnotations}", "${ingress.annotations}"]
            spec: {ingressClassName: "${ingress.ingressClassName}"}
      - when: [serviceMonitor.enabled]
        omittedWithout: monitoring.coreos.com/ServiceMonitor
        objects: [{kind: monitoring.coreos.com/v1/ServiceMonitor, name: "${@fullname}", annotations: ["${customAnnotations}"]}]
      - when: [webui.enabled]
        objects:
          - kind: apps/v1/Deployment
            name: "${@fullname}-ui"
            image: docker.io/falcosecurity/falcosidekick-ui
            needs: ["Secret/./${webui.existingSecret}", "PriorityClass/${webui.priorityClassName}"]
          - kind: apps/v1/StatefulSet
            name: "${@fullname}-ui-redis"
            image: docker.io/redis/redis-stack
            needs: ["PriorityClass/${webui.redis.priorityClassName}"]
          - {kind: v1/ServiceAccount, name: "${@fullname}-ui"}
          - {kind: v1/Secret, name: "${@fullname}-ui"}
          - {kind: v1/Secret, name: "${@fullname}-ui-redis"}
      - when: [webui.enabled]
        unless: [webui.redis.storageEnabled=false]
        objects: [{kind: apps/v1/StatefulSet, name: "${@fullname}-ui-redis", needs: ["StorageClass/${webui.redis.storageClass}"]}]
      - when: [prometheusRules.enabled, serviceMonitor.enabled]
        objects:
          - kind: monitoring.coreos.com/v1/PrometheusRule
            name: "${@fullname}"
            annotations: ["${customAnnotations}"]
            namespace: "${prometheusRules.namespace}"
      - when: [webui.enabled, webui.httproute.enabled]
        objects:
          - kind: gateway.networking.k8s.io/v1/HTTPRoute
            name: "${@fullname}-ui"
            annotations: ["${webui.customAnnotations}", "${webui.httproute.annotations}"]
      - when: [webui.enabled, webui.ingress.enabled]
        objects:
          - kind: networking.k8s.io/v1/Ingress
            name: "${@fullname}-ui"
            annotations: ["${webui.customAnnotations}", "${webui.ingress.annotations}"]
            spec: {ingressClassName: "${webui.ingress.ingressClassName}"}
