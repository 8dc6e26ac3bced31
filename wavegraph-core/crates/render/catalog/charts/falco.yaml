# Derived with `wavegraph catalog learn` from the source of each checked release. Left out, for want
# of their source: the subcharts falco-talon, k8s-metacollector.
version: 1
charts:
  - name: falco
    source: https://github.com/falcosecurity/charts (charts/falco)
    checked: [4.4.2, 9.1.0]
    rules:
      - unless: [driver.enabled=false, driver.loader.enabled=false]
        objects:
          - {kind: apps/v1/DaemonSet, name: "${@fullname}", namespace: "${namespaceOverride}", env: ["${driver.loader.initContainer.env}"]}
      - unless: [falcoctl.artifact.follow.enabled=false]
        objects:
          - {kind: apps/v1/DaemonSet, name: "${@fullname}", namespace: "${namespaceOverride}", env: ["${falcoctl.artifact.follow.env}"]}
      - unless: [falcoctl.artifact.install.enabled=false]
        objects:
          - {kind: apps/v1/DaemonSet, name: "${@fullname}", namespace: "${namespaceOverride}", env: ["${falcoctl.artifact.install.env}"]}
      - unless: [scc.create=false]
        omittedWithout: security.openshift.io/SecurityContextConstraints
        objects:
          - kind: security.openshift.io/v1/SecurityContextConstraints
            name: "${serviceAccount.name:-${@fullname}}"
            namespace: "${namespaceOverride}"
      - unless: [serviceAccount.create=false]
        objects: [{kind: v1/ServiceAccount, name: "${serviceAccount.name:-${@fullname}}", namespace: "${namespaceOverride}"}]
      - until: 4.4.2
        objects:
          - kind: apps/v1/DaemonSet
            name: "${@fullname}"
            image: docker.io/falcosecurity/falco-no-driver
            namespace: "${namespaceOverride}"
            needs: ["PriorityClass/${podPriorityClassName}", "Secret/./${certs.existingClientSecret}", "Secret/./${certs.existingSecret}"]
            env: ["${extra.env}"]
            volumes: ["${mounts.volumes}"]
      - since: 9.1.0
        objects:
          - kind: apps/v1/DaemonSet
            name: "${@fullname}"
            image: docker.io/falcosecurity/falco
            namespace: "${namespaceOverride}"
            needs: ["PriorityClass/${podPriorityClassName}", "Secret/./${certs.existingClientSecret}", "Secret/./${certs.existingSecret}"]
            env: ["${extra.env}"]
            volumes: ["${mounts.volumes}"]
      - since: 9.1.0
        unless: [falcoctl.artifact.follow.enabled=false]
        objects:
          - kind: apps/v1/DaemonSet
            name: "${@fullname}"
            namespace: "${namespaceOverride}"
            envFrom: ["${falcoctl.artifact.follow.envFrom}"]
      - since: 9.1.0
        unless: [falcoctl.artifact.install.enabled=false]
        objects:
          - kind: apps/v1/DaemonSet
            name: "${@fullname}"
            namespace: "${namespaceOverride}"
            envFrom: ["${falcoctl.artifact.install.envFrom}"]
      - when: [controller.kind=deployment]
        unless: [driver.enabled=false, driver.loader.enabled=false]
        objects:
          - {kind: apps/v1/Deployment, name: "${@fullname}", namespace: "${namespaceOverride}", env: ["${driver.loader.initContainer.env}"]}
      - when: [controller.kind=deployment]
        unless: [falcoctl.artifact.follow.enabled=false]
        objects:
          - {kind: apps/v1/Deployment, name: "${@fullname}", namespace: "${namespaceOverride}", env: ["${falcoctl.artifact.follow.env}"]}
      - when: [controller.kind=deployment]
        unless: [falcoctl.artifact.install.enabled=false]
        objects:
          - {kind: apps/v1/Deployment, name: "${@fullname}", namespace: "${namespaceOverride}", env: ["${falcoctl.artifact.install.env}"]}
      - until: 4.4.2
        when: [controller.kind=deployment]
        objects:
          - kind: apps/v1/Deployment
            name: "${@fullname}"
            image: docker.io/falcosecurity/falco-no-driver
            namespace: "${namespaceOverride}"
            needs: ["PriorityClass/${podPriorityClassName}", "Secret/./${certs.existingClientSecret}", "Secret/./${certs.existingSecret}"]
            env: ["${extra.env}"]
            volumes: ["${mounts.volumes}"]
      - since: 9.1.0
        when: [controller.kind=deployment]
        objects:
          - kind: apps/v1/Deployment
            name: "${@fullname}"
            image: docker.io/falcosecurity/falco
            namespace: "${namespaceOverride}"
            needs: ["PriorityClass/${podPriorityClassName}", "Secret/./${certs.existingClientSecret}", "Secret/./${certs.existingSecret}"]
            env: ["${extra.env}"]
            volumes: ["${mounts.volumes}"]
      - since: 9.1.0
        when: [controller.kind=deployment]
        unless: [falcoctl.artifact.follow.enabled=false]
        objects:
          - kind: apps/v1/Deployment
            name: "${@fullname}"
            namespace: "${namespaceOverride}"
            envFrom: ["${falcoctl.artifact.follow.envFrom}"]
      - since: 9.1.0
        when: [controller.kind=deployment]
        unless: [falcoctl.artifact.install.enabled=false]
        objects:
          - kind: apps/v1/Deployment
            name: "${@fullname}"
            namespace: "${namespaceOverride}"
            envFrom: ["${falcoctl.artifact.install.envFrom}"]
      - when: [falcosidekick.enabled]
        objects:
          - kind: apps/v1/Deployment
            name: "${@fullname}sidekick"
            image: docker.io/falcosecurity/falcosidekick
            volumes: ["${falcosidekick.extraVolumes}"]
            needs: ["PriorityClass/${falcosidekick.priorityClassName}", "Secret/./${falcosidekick.config.existingSecret}"]
            env: ["${falcosidekick.config.extraEnv}"]
          - {kind: v1/ServiceAccount, name: "${@fullname}sidekick"}
      - until: 4.4.2
        when: [falcosidekick.enabled]
        unless: [falcosidekick.config.existingSecret]
        objects: [{kind: v1/Secret, name: "${@fullname}sidekick"}]
      - {since: 9.1.0, when: [falcosidekick.enabled], objects: [{kind: v1/Secret, name: "${@fullname}sidekick"}]}
      - since: 9.1.0
        when: [serviceMonitor.create]
        objects:
          - kind: monitoring.coreos.com/v1/ServiceMonitor
            name: "${@fullname}"
            namespace: "${serviceMonitor.namespace:-${namespaceOverride}}"
      - until: 4.4.2
        when: [falcosidekick.enabled, falcosidekick.ingress.enabled]
        objects:
          - kind: networking.k8s.io/v1/Ingress
            name: "${@fullname}sidekick"
            annotations: ["${falcosidekick.ingress.annotations}"]
            spec: {ingressClassName: "${falcosidekick.ingress.ingressClassName}"}
      - since: 9.1.0
        when: [falcosidekick.enabled, falcosidekick.ingress.enabled]
        objects:
          - kind: networking.k8s.io/v1/Ingress
            name: "${@fullname}sidekick"
            annotations: ["${falcosidekick.customAnnotations}", "${falcosidekick.ingress.annotations}"]
            spec: {ingressClassName: "${falcosidekick.ingress.ingressClassName}"}
      - until: 4.4.2
        when: [falcosidekick.enabled, falcosidekick.serviceMonitor.enabled]
        omittedWithout: monitoring.coreos.com/ServiceMonitor
        objects: [{kind: monitoring.coreos.com/v1/ServiceMonitor, name: "${@fullname}sidekick"}]
      - since: 9.1.0
        when: [falcosidekick.enabled, falcosidekick.serviceMonitor.enabled]
        omittedWithout: monitoring.coreos.com/ServiceMonitor
        objects:
          - kind: monitoring.coreos.com/v1/ServiceMonitor
            name: "${@fullname}sidekick"
            annotations: ["${falcosidekick.customAnnotations}"]
      - when: [falcosidekick.enabled, falcosidekick.webui.enabled]
        objects:
          - kind: apps/v1/Deployment
            name: "${@fullname}sidekick-ui"
            image: docker.io/falcosecurity/falcosidekick-ui
            needs: ["Secret/./${falcosidekick.webui.existingSecret}", "PriorityClass/${falcosidekick.webui.priorityClassName}"]
          - kind: apps/v1/StatefulSet
            name: "${@fullname}sidekick-ui-redis"
            image: docker.io/redis/redis-stack
            needs: ["PriorityClass/${falcosidekick.webui.redis.priorityClassName}"]
          - {kind: v1/ServiceAccount, name: "${@fullname}sidekick-ui"}
          - {kind: v1/Secret, name: "${@fullname}sidekick-ui"}
          - {kind: v1/Secret, name: "${@fullname}sidekick-ui-redis"}
      - when: [falcosidekick.enabled, falcosidekick.webui.enabled]
        unless: [falcosidekick.webui.redis.storageEnabled=false]
        objects:
          - kind: apps/v1/StatefulSet
            name: "${@fullname}sidekick-ui-redis"
            needs: ["StorageClass/${falcosidekick.webui.redis.storageClass}"]
      - until: 4.4.2
        when: [falcosidekick.enabled, falcosidekick.prometheusRules.enabled, falcosidekick.serviceMonitor.enabled]
        objects:
          - kind: monitoring.coreos.com/v1/PrometheusRule
            name: "${@fullname}sidekick"
            namespace: "${falcosidekick.prometheusRules.namespace}"
      - since: 9.1.0
        when: [falcosidekick.enabled, falcosidekick.prometheusRules.enabled, falcosidekick.serviceMonitor.enabled]
        objects:
          - kind: monitoring.coreos.com/v1/PrometheusRule
            name: "${@fullname}sidekick"
            annotations: ["${falcosidekick.customAnnotations}"]
            namespace: "${falcosidekick.prometheusRules.namespace}"
      - until: 4.4.2
        when: [falcosidekick.enabled, falcosidekick.webui.enabled, falcosidekick.webui.ingress.enabled]
        objects:
          - kind: networking.k8s.io/v1/Ingress
            name: "${@fullname}sidekick-ui"
            annotations: ["${falcosidekick.webui.ingress.annotations}"]
            spec: {ingressClassName: "${falcosidekick.webui.ingress.ingressClassName}"}
      - since: 9.1.0
        when: [falcosidekick.enabled, falcosidekick.webui.enabled, falcosidekick.webui.ingress.enabled]
        objects:
          - kind: networking.k8s.io/v1/Ingress
            name: "${@fullname}sidekick-ui"
            annotations: ["${falcosidekick.webui.customAnnotations}", "${falcosidekick.webui.ingress.annotations}"]
            spec: {ingressClassName: "${falcosidekick.webui.ingress.ingressClassName}"}
