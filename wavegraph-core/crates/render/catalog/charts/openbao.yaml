# Derived with `wavegraph catalog learn` from the source of each checked release.
version: 1
charts:
  - name: openbao
    source: https://github.com/openbao/openbao-helm (charts/openbao)
    checked: [0.29.2]
    rules:
      - {objectsFrom: extraObjects}
      - unless: [global.enabled=false, injector.enabled=false]
        objects:
          - {kind: rbac.authorization.k8s.io/v1/ClusterRole, name: "${@fullname}-agent-injector-clusterrole"}
          - kind: apps/v1/Deployment
            name: "${@fullname}-agent-injector"
            image: docker.io/hashicorp/vault-k8s
            namespace: "${global.namespace}"
            needs: ["PriorityClass/${injector.priorityClassName}", "Secret/./${injector.certs.secretName}"]
          - {kind: v1/ServiceAccount, name: "${@fullname}-agent-injector", namespace: "${global.namespace}"}
      - unless: [global.enabled=false, server.serviceAccount.create=false]
        objects: [{kind: v1/ServiceAccount, name: "${server.serviceAccount.name:-${@fullname}}", namespace: "${global.namespace}"}]
      - unless: [global.enabled=false, server.enabled=false, server.standalone.enabled=false]
        objects:
          - kind: apps/v1/StatefulSet
            name: "${@fullname}"
            image: quay.io/openbao/openbao
            namespace: "${global.namespace}"
            needs: ["PriorityClass/${server.priorityClassName}"]
            volumes: ["${server.volumes}"]
      - unless: [global.enabled=false, server.enabled=false, server.dataStorage.enabled=false, server.standalone.enabled=false]
        objects:
          - kind: apps/v1/StatefulSet
            name: "${@fullname}"
            namespace: "${global.namespace}"
            needs: ["StorageClass/${server.dataStorage.storageClass}"]
      - when: [csi.enabled]
        objects:
          - kind: apps/v1/DaemonSet
            name: "${@fullname}-csi-provider"
            image: quay.io/openbao/openbao-csi-provider
            namespace: "${global.namespace}"
            needs: ["PriorityClass/${csi.priorityClassName}"]
            volumes: ["${csi.volumes}"]
          - {kind: v1/ServiceAccount, name: "${@fullname}-csi-provider", namespace: "${global.namespace}"}
      - when: [global.serverTelemetry.prometheusOperator]
        objects: [{kind: monitoring.coreos.com/v1/ServiceMonitor, name: "${@fullname}", namespace: "${global.namespace}"}]
      - when: [server.auditStorage.enabled]
        unless: [global.enabled=false, server.enabled=false, server.standalone.enabled=false]
        objects:
          - kind: apps/v1/StatefulSet
            name: "${@fullname}"
            namespace: "${global.namespace}"
            needs: ["StorageClass/${server.auditStorage.storageClass}"]
      - when: [server.gateway.httpRoute.enabled]
        unless: [global.enabled=false, server.enabled=false, server.service.enabled=false]
        objects:
          - kind: gateway.networking.k8s.io/v1/HTTPRoute
            name: "${@fullname}"
            namespace: "${global.namespace}"
            annotations: ["${server.gateway.httpRoute.annotations}"]
      - when: [server.gateway.tlsRoute.enabled]
        unless: [global.enabled=false, server.enabled=false, server.service.enabled=false]
        objects:
          - kind: gateway.networking.k8s.io/v1alpha3/TLSRoute
            name: "${@fullname}"
            namespace: "${global.namespace}"
            annotations: ["${server.gateway.tlsRoute.annotations}"]
      - when: [server.ingress.enabled]
        unless: [global.enabled=false, server.enabled=false, server.service.enabled=false]
        objects:
          - kind: networking.k8s.io/v1/Ingress
            name: "${@fullname}"
            namespace: "${global.namespace}"
            annotations: ["${server.ingress.annotations}"]
            spec: {ingressClassName: "${server.ingress.ingressClassName}"}
      - when: [server.serviceAccount.createSecret]
        unless: [server.serviceAccount.create=false]
        objects: [{kind: v1/Secret, name: "${server.serviceAccount.name:-${@fullname}}-token", namespace: "${global.namespace}"}]
      - when: [serverTelemetry.serviceMonitor.enabled]
        objects: [{kind: monitoring.coreos.com/v1/ServiceMonitor, name: "${@fullname}", namespace: "${global.namespace}"}]
      - when: [snapshotAgent.enabled]
        objects:
          - kind: batch/v1/CronJob
            name: "${@fullname}-snapshot"
            namespace: "${global.namespace}"
            volumes: ["${snapshotAgent.extraVolumes}"]
            needs: ["Secret/./${snapshotAgent.s3CredentialsSecret}"]
      - when: [snapshotAgent.enabled]
        unless: [snapshotAgent.serviceAccount.create=false]
        objects:
          - {kind: v1/ServiceAccount, name: "${snapshotAgent.serviceAccount.name:-${@fullname}-snapshot}", namespace: "${global.namespace}"}
      - when: [global.enabled=false, injector.enabled]
        objects:
          - kind: apps/v1/Deployment
            name: "${@fullname}-agent-injector"
            image: docker.io/hashicorp/vault-k8s
            namespace: "${global.namespace}"
            needs: ["PriorityClass/${injector.priorityClassName}", "Secret/./${injector.certs.secretName}"]
          - {kind: v1/ServiceAccount, name: "${@fullname}-agent-injector", namespace: "${global.namespace}"}
      - when: [global.enabled=false, server.enabled]
        unless: [server.serviceAccount.create=false]
        objects: [{kind: v1/ServiceAccount, name: "${server.serviceAccount.name:-${@fullname}}", namespace: "${global.namespace}"}]
      - when: [global.enabled=false, server.enabled]
        unless: [server.standalone.enabled=false]
        objects:
          - kind: apps/v1/StatefulSet
            name: "${@fullname}"
            image: quay.io/openbao/openbao
            namespace: "${global.namespace}"
            needs: ["PriorityClass/${server.priorityClassName}"]
            volumes: ["${server.volumes}"]
      - when: [global.enabled=false, server.enabled]
        unless: [server.dataStorage.enabled=false, server.standalone.enabled=false]
        objects:
          - kind: apps/v1/StatefulSet
            name: "${@fullname}"
            namespace: "${global.namespace}"
            needs: ["StorageClass/${server.dataStorage.storageClass}"]
      - when: [global.openshift, server.route.enabled]
        objects:
          - kind: route.openshift.io/v1/Route
            name: "${@fullname}"
            namespace: "${global.namespace}"
            annotations: ["${server.route.annotations}"]
      - when: [global.tlsDisable=false, server.gateway.tlsPolicy.enabled]
        unless: [global.enabled=false, server.enabled=false, server.service.enabled=false]
        objects:
          - kind: gateway.networking.k8s.io/v1/BackendTLSPolicy
            name: "${@fullname}"
            namespace: "${global.namespace}"
            annotations: ["${server.gateway.tlsPolicy.annotations}"]
      - when: [global.enabled=false, server.enabled, server.auditStorage.enabled]
        unless: [server.standalone.enabled=false]
        objects:
          - kind: apps/v1/StatefulSet
            name: "${@fullname}"
            namespace: "${global.namespace}"
            needs: ["StorageClass/${server.auditStorage.storageClass}"]
      - when: [global.enabled=false, server.enabled, server.gateway.httpRoute.enabled]
        unless: [server.service.enabled=false]
        objects:
          - kind: gateway.networking.k8s.io/v1/HTTPRoute
            name: "${@fullname}"
            namespace: "${global.namespace}"
            annotations: ["${server.gateway.httpRoute.annotations}"]
      - when: [global.enabled=false, server.enabled, server.gateway.tlsRoute.enabled]
        unless: [server.service.enabled=false]
        objects:
          - kind: gateway.networking.k8s.io/v1alpha3/TLSRoute
            name: "${@fullname}"
            namespace: "${global.namespace}"
            annotations: ["${server.gateway.tlsRoute.annotations}"]
      - when: [global.enabled=false, server.enabled, server.ingress.enabled]
        unless: [server.service.enabled=false]
        objects:
          - kind: networking.k8s.io/v1/Ingress
            name: "${@fullname}"
            namespace: "${global.namespace}"
            annotations: ["${server.ingress.annotations}"]
            spec: {ingressClassName: "${server.ingress.ingressClassName}"}
