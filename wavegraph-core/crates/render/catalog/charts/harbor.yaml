# Derived with `wavegraph catalog learn` from the source of each checked release.
version: 1
charts:
  - name: harbor
    source: https://github.com/goharbor/harbor-helm
    checked: [1.19.1]
    notFrom: [bitnami, truecharts]
    rules:
      - objects:
          - kind: apps/v1/Deployment
            name: "${@fullname}-core"
            image: docker.io/goharbor/harbor-core
            needs:
              - "Secret/./${caBundleSecretName}"
              - "Secret/./${caSecretName}"
              - "Secret/./${uaaSecretName}"
              - "Secret/./${core.existingSecret}"
              - "Secret/./${core.existingXsrfSecret}"
              - "PriorityClass/${core.priorityClassName}"
              - "Secret/./${core.secretName}"
              - "Secret/./${jobservice.existingSecret}"
              - "Secret/./${database.external.existingSecret}"
              - "Secret/./${registry.credentials.existingSecret}"
            env: ["${core.extraEnvVars}"]
          - {kind: v1/Secret, name: "${@fullname}-core"}
          - {kind: v1/Secret, name: "${@fullname}-database"}
          - kind: apps/v1/StatefulSet
            name: "${@fullname}-database"
            image: docker.io/goharbor/harbor-db
            env: ["${database.internal.extraEnvVars}"]
            needs: ["PriorityClass/${database.internal.priorityClassName}"]
          - kind: apps/v1/Deployment
            name: "${@fullname}-jobservice"
            image: docker.io/goharbor/harbor-jobservice
            needs:
              - "Secret/./${caBundleSecretName}"
              - "Secret/./${core.existingSecret}"
              - "Secret/./${jobservice.existingSecret}"
              - "PriorityClass/${jobservice.priorityClassName}"
              - "Secret/./${registry.credentials.existingSecret}"
            env: ["${jobservice.extraEnvVars}"]
          - {kind: v1/Secret, name: "${@fullname}-jobservice"}
          - kind: apps/v1/Deployment
            name: "${@fullname}-portal"
            image: docker.io/goharbor/harbor-portal
            env: ["${portal.extraEnvVars}"]
            needs: ["PriorityClass/${portal.priorityClassName}"]
          - kind: apps/v1/StatefulSet
            name: "${@fullname}-redis"
            image: docker.io/goharbor/redis-photon
            env: ["${redis.internal.extraEnvVars}"]
            needs: ["PriorityClass/${redis.internal.priorityClassName}"]
          - kind: apps/v1/Deployment
            name: "${@fullname}-registry"
            image: docker.io/goharbor/registry-photon
            needs:
              - "Secret/./${caBundleSecretName}"
              - "Secret/./${core.existingSecret}"
              - "Secret/./${jobservice.existingSecret}"
              - "Secret/./${registry.existingSecret}"
              - "PriorityClass/${registry.priorityClassName}"
              - "Secret/./${persistence.imageChartStorage.caBundleSecretName}"
              - "Secret/./${registry.credentials.existingSecret}"
              - "Secret/./${persistence.imageChartStorage.azure.existingSecret}"
              - "Secret/./${persistence.imageChartStorage.s3.existingSecret}"
              - "Secret/./${persistence.imageChartStorage.swift.existingSecret}"
            env: ["${registry.controller.extraEnvVars}", "${registry.registry.extraEnvVars}"]
          - {kind: v1/Secret, name: "${@fullname}-registry"}
          - {kind: v1/Secret, name: "${@fullname}-registry-htpasswd"}
          - {kind: v1/Secret, name: "${@fullname}-registryctl"}
      - unless: [persistence.enabled=false]
        objects:
          - kind: apps/v1/StatefulSet
            name: "${@fullname}-database"
            needs: ["PersistentVolumeClaim/./${persistence.persistentVolumeClaim.database.existingClaim}"]
          - kind: apps/v1/StatefulSet
            name: "${@fullname}-database"
            needs: ["StorageClass/${persistence.persistentVolumeClaim.database.storageClass}"]
          - kind: apps/v1/Deployment
            name: "${@fullname}-jobservice"
            needs: ["PersistentVolumeClaim/./${persistence.persistentVolumeClaim.jobservice.jobLog.existingClaim}"]
          - kind: apps/v1/StatefulSet
            name: "${@fullname}-redis"
            needs: ["PersistentVolumeClaim/./${persistence.persistentVolumeClaim.redis.existingClaim}"]
          - kind: apps/v1/StatefulSet
            name: "${@fullname}-redis"
            needs: ["StorageClass/${persistence.persistentVolumeClaim.redis.storageClass}"]
          - kind: apps/v1/Deployment
            name: "${@fullname}-registry"
            needs: ["PersistentVolumeClaim/./${persistence.persistentVolumeClaim.registry.existingClaim}"]
      - unless: [expose.type=gce, expose.type=ncp]
        objects:
          - {kind: networking.k8s.io/v1/Ingress, name: "${@fullname}-ingress", spec: {ingressClassName: "${expose.ingress.className}"}}
      - {unless: [expose.tls.enabled=false], objects: [{kind: v1/Secret, name: "${@fullname}-ingress"}]}
      - unless: [persistence.enabled=false, persistence.persistentVolumeClaim.jobservice.jobLog.existingClaim]
        objects:
          - kind: v1/PersistentVolumeClaim
            name: "${@fullname}-jobservice"
            spec: {storageClassName: "${persistence.persistentVolumeClaim.jobservice.jobLog.storageClass}"}
      - unless: [persistence.enabled=false, persistence.persistentVolumeClaim.registry.existingClaim]
        objects:
          - kind: v1/PersistentVolumeClaim
            name: "${@fullname}-registry"
            spec: {storageClassName: "${persistence.persistentVolumeClaim.registry.storageClass}"}
      - unless: [trivy.enabled=false]
        objects:
          - {kind: v1/Secret, name: "${@fullname}-trivy"}
          - kind: apps/v1/StatefulSet
            name: "${@fullname}-trivy"
            image: docker.io/goharbor/trivy-adapter-photon
            needs: ["Secret/./${caBundleSecretName}", "PriorityClass/${trivy.priorityClassName}"]
            env: ["${trivy.extraEnvVars}"]
      - unless: [persistence.enabled=false, trivy.enabled=false]
        objects:
          - kind: apps/v1/StatefulSet
            name: "${@fullname}-trivy"
            needs: ["PersistentVolumeClaim/./${persistence.persistentVolumeClaim.trivy.existingClaim}"]
          - kind: apps/v1/StatefulSet
            name: "${@fullname}-trivy"
            needs: ["StorageClass/${persistence.persistentVolumeClaim.trivy.storageClass}"]
      - {when: [expose.type=loadBalancer], objects: [{kind: v1/Service, name: harbor, spec: {type: LoadBalancer}}]}
      - when: [internalTLS.enabled]
        objects:
          - {kind: v1/Secret, name: "${@fullname}-core-internal-tls"}
          - {kind: v1/Secret, name: "${@fullname}-jobservice-internal-tls"}
          - {kind: v1/Secret, name: "${@fullname}-registry-internal-tls"}
          - {kind: v1/Secret, name: "${@fullname}-portal-internal-tls"}
      - {when: [internalTLS.enabled], unless: [trivy.enabled=false], objects: [{kind: v1/Secret, name: "${@fullname}-trivy-internal-tls"}]}
      - when: [metrics.enabled]
        objects:
          - kind: apps/v1/Deployment
            name: "${@fullname}-exporter"
            image: docker.io/goharbor/harbor-exporter
            needs:
              - "Secret/./${caBundleSecretName}"
              - "PriorityClass/${exporter.priorityClassName}"
              - "Secret/./${database.external.existingSecret}"
            env: ["${exporter.extraEnvVars}"]
          - {kind: v1/Secret, name: "${@fullname}-exporter"}
      - when: [metrics.enabled, metrics.serviceMonitor.enabled]
        objects: [{kind: monitoring.coreos.com/v1/ServiceMonitor, name: "${@fullname}"}]
