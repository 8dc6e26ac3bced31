# Derived with `wavegraph catalog learn` from the source of each checked release.
version: 1
charts:
  - name: grafana-operator
    source: https://github.com/grafana/grafana-operator (deploy/helm/grafana-operator)
    checked: [5.0.0, 5.15.1, 5.24.0]
    rules:
      - until: 5.0.0
        objects:
          - kind: apps/v1/Deployment
            name: "${@fullname}"
            image: ghcr.io/grafana-operator/grafana-operator
            needs: ["PriorityClass/${priorityClassName}"]
      - until: 5.0.0
        unless: [namespaceScope]
        objects: [{kind: rbac.authorization.k8s.io/v1/ClusterRole, name: grafana-operator-permissions}]
      - until: 5.0.0
        unless: [serviceAccount.create=false]
        objects: [{kind: v1/ServiceAccount, name: "${serviceAccount.name:-${@fullname}}"}]
      - until: 5.15.1
        delivery: crd-directory
        objects:
          - {crd: grafana.integreatly.org/GrafanaDashboard, served: [v1beta1]}
          - {crd: grafana.integreatly.org/GrafanaDatasource, served: [v1beta1]}
          - {crd: grafana.integreatly.org/GrafanaFolder, served: [v1beta1]}
          - {crd: grafana.integreatly.org/Grafana, served: [v1beta1]}
      - since: 5.15.1
        until: 5.15.1
        delivery: crd-directory
        objects: [{crd: grafana.integreatly.org/Grafana, large: true}]
      - {since: 5.15.1, objectsFrom: extraObjects}
      - since: 5.15.1
        unless: [serviceAccount.create=false]
        objects: [{kind: v1/ServiceAccount, name: "${serviceAccount.name:-${@fullname}}", namespace: "${namespaceOverride}"}]
      - since: 5.15.1
        until: 5.15.1
        objects:
          - kind: apps/v1/Deployment
            name: "${@fullname}"
            image: ghcr.io/grafana/grafana-operator
            namespace: "${namespaceOverride}"
            env: ["${env}"]
            needs: ["PriorityClass/${priorityClassName}"]
      - since: 5.15.1
        until: 5.15.1
        unless: [rbac.create=false, namespaceScope]
        objects: [{kind: rbac.authorization.k8s.io/v1/ClusterRole, name: "${@fullname}"}]
      - since: 5.15.1
        until: 5.15.1
        delivery: crd-directory
        objects:
          - {crd: grafana.integreatly.org/GrafanaAlertRuleGroup, served: [v1beta1]}
          - {crd: grafana.integreatly.org/GrafanaContactPoint, served: [v1beta1]}
          - {crd: grafana.integreatly.org/GrafanaNotificationPolicy, served: [v1beta1]}
      - since: 5.24.0
        objects:
          - kind: apps/v1/Deployment
            name: "${@fullname}"
            image: ghcr.io/grafana/grafana-operator
            namespace: "${namespaceOverride}"
            env: ["${env}"]
            volumes: ["${extraVolumes}"]
            needs: ["PriorityClass/${priorityClassName}"]
      - {since: 5.24.0, unless: [rbac.create=false], objects: [{kind: rbac.authorization.k8s.io/v1/ClusterRole, name: "${@fullname}"}]}
      - since: 5.24.0
        unless: [crds.immutable=false]
        delivery: crd-directory
        objects:
          - {crd: grafana.integreatly.org/GrafanaAlertRuleGroup, served: [v1beta1]}
          - {crd: grafana.integreatly.org/GrafanaContactPoint, served: [v1beta1]}
          - {crd: grafana.integreatly.org/GrafanaDashboard, served: [v1beta1]}
          - {crd: grafana.integreatly.org/GrafanaDatasource, served: [v1beta1]}
          - {crd: grafana.integreatly.org/GrafanaFolder, served: [v1beta1]}
          - {crd: grafana.integreatly.org/GrafanaLibraryPanel, served: [v1beta1]}
          - {crd: grafana.integreatly.org/GrafanaManifest, served: [v1beta1]}
          - {crd: grafana.integreatly.org/GrafanaMuteTiming, served: [v1beta1]}
          - {crd: grafana.integreatly.org/GrafanaNotificationPolicy, served: [v1beta1]}
          - {crd: grafana.integreatly.org/GrafanaNotificationPolicyRoute, served: [v1beta1]}
          - {crd: grafana.integreatly.org/GrafanaNotificationTemplate, served: [v1beta1]}
          - {crd: grafana.integreatly.org/Grafana, served: [v1beta1]}
          - {crd: grafana.integreatly.org/GrafanaServiceAccount, served: [v1beta1]}
      - since: 5.24.0
        when: [crds.immutable=false]
        objects:
          - {crd: grafana.integreatly.org/GrafanaAlertRuleGroup, served: [v1beta1]}
          - {crd: grafana.integreatly.org/GrafanaContactPoint, served: [v1beta1]}
          - {crd: grafana.integreatly.org/GrafanaDashboard, served: [v1beta1]}
          - {crd: grafana.integreatly.org/GrafanaDatasource, served: [v1beta1]}
          - {crd: grafana.integreatly.org/GrafanaFolder, served: [v1beta1]}
          - {crd: grafana.integreatly.org/GrafanaLibraryPanel, served: [v1beta1]}
          - {crd: grafana.integreatly.org/GrafanaManifest, served: [v1beta1]}
          - {crd: grafana.integreatly.org/GrafanaMuteTiming, served: [v1beta1]}
          - {crd: grafana.integreatly.org/GrafanaNotificationPolicy, served: [v1beta1]}
          - {crd: grafana.integreatly.org/GrafanaNotificationPolicyRoute, served: [v1beta1]}
          - {crd: grafana.integreatly.org/GrafanaNotificationTemplate, served: [v1beta1]}
          - {crd: grafana.integreatly.org/Grafana, served: [v1beta1]}
          - {crd: grafana.integreatly.org/GrafanaServiceAccount, served: [v1beta1]}
      - since: 5.15.1
        when: [serviceMonitor.enabled]
        objects: [{kind: monitoring.coreos.com/v1/ServiceMonitor, name: "${@fullname}", namespace: "${namespaceOverride}"}]
