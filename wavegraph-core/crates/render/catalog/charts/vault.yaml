# Derived with `wavegraph catalog learn` from the source of each checked release.
version: 1
charts:
  - name: vault
    source: https://github.com/hashicorp/vault-helm
    checked: [0.28.1, 0.34.1]
    notFrom: [bitnami, truecharts]
    rules:
      - unless: [global.enabled=false, injector.enabled=false]
        objects:
          - {kind: rbac.authorization.k8s.io/v1/ClusterRole, name: "${@fullname}-agent-injector-clusterrole"}
          - kind: apps/v1/Deployment
            name: "${@fullname}-agent-injector"
            image: hashicorp/vault-k8s
            namespace: "${global.namespace}"
            needs: ["PriorityClass/${injector.priorityClassName}", "Secret/./${injector.certs.secretName}"]
          - {kind: v1/ServiceAccount, name: "${@fullname}-agent-injector", namespace: "${global.namespace}"}
      - unless: [global.enabled=false, server.serviceAccount.create=false]
        objects: [{kind: v1/ServiceAccount, name: "${server.serviceAccount.name:-${@fullname}}", namespace: "${global.namespace}"}]
      - unless: [global.enabled=false, server.enabled=false, server.standalone.enabled=false]
        objects:
          - kind: apps/v1/StatefulSet
            name: "${@fullname}"
            image: hashicorp/vault
            namespace: "${global.namespace}"
            needs: ["PriorityClass/${server.priorityClassName}", "Secret/./${server.enterpriseLicense.secretName}"]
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
            image: hashicorp/vault-csi-provider
            namespace: "${global.namespace}"
            needs: ["PriorityClass/${csi.priorityClassName}"]
            volumes: ["${csi.volumes}"]
          - {kind: v1/ServiceAccount, name: "${@fullname}-csi-provider", namespace: "${global.namespace}"}
      - when: [global.serverTelemetry.prometheusOperator]
        objects: [{kind: monitoring.coreos.com/v1/ServiceMonitor, name: "${@fullname}"}]
      - when: [server.auditStorage.enabled]
        unless: [global.enabled=false, server.enabled=false, server.standalone.enabled=false]
        objects:
          - kind: apps/v1/StatefulSet
            name: "${@fullname}"
            namespace: "${global.namespace}"
            needs: ["StorageClass/${server.auditStorage.storageClass}"]
      - when: [server.ingress.enabled]
        unless: [global.enabled=false, server.enabled=false, server.service.enabled=false, global.openshift]
        objects:
          - kind: networking.k8s.io/v1/Ingress
            name: "${@fullname}"
            namespace: "${global.namespace}"
            annotations: ["${server.ingress.annotations}"]
            spec: {ingressClassName: "${server.ingress.ingressClassName}"}
      - when: [server.serviceAccount.createSecret]
        unless: [server.serviceAccount.create=false]
        objects: [{kind: v1/Secret, name: "${server.serviceAccount.name:-${@fullname}}-token", namespace: "${global.namespace}"}]
      - {when: [serverTelemetry.serviceMonitor.enabled], objects: [{kind: monitoring.coreos.com/v1/ServiceMonitor, name: "${@fullname}"}]}
      - when: [global.enabled=false, injector.enabled]
        objects:
          - kind: apps/v1/Deployment
            name: "${@fullname}-agent-injector"
            image: hashicorp/vault-k8s
            namespace: "${global.namespace}"
            needs: ["PriorityClass/${injector.priorityClassName}", "Secret/./${injector.certs.secretName}"]
          - {kind: v1/ServiceAccount, name: "${@fullname}-agent-injector", namespace: "${global.namespace}"}
      - when: [global.enabled=false, server.enabled]
        unless: [server.serviceAccount.create=false]
        objects: [{kind: v1/ServiceAccount, name: "${server.serviceAccount.name:-${@fullname}}", namespace: "${global.namespace}"}]
      - until: 0.28.1
        when: [global.enabled=false, server.enabled]
        unless: [server.standalone.enabled=false]
        objects:
          - kind: apps/v1/StatefulSet
            name: "${@fullname}"
            image: hashicorp/vault
            namespace: "${global.namespace}"
            needs: ["PriorityClass/${server.priorityClassName}", "Secret/./${server.enterpriseLicense.secretName}"]
            volumes: ["${server.volumes}"]
      - until: 0.28.1
        when: [global.enabled=false, server.enabled]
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
      - until: 0.28.1
        when: [global.enabled=false, server.enabled, server.auditStorage.enabled]
        unless: [server.standalone.enabled=false]
        objects:
          - kind: apps/v1/StatefulSet
            name: "${@fullname}"
            namespace: "${global.namespace}"
            needs: ["StorageClass/${server.auditStorage.storageClass}"]
