# Derived with `wavegraph catalog learn` from the source of each checked release.
version: 1
charts:
  - name: fluent-bit
    source: https://github.com/fluent/helm-charts (charts/fluent-bit)
    checked: [0.58.1]
    notFrom: [bitnami, truecharts]
    rules:
      - {unless: [rbac.create=false], objects: [{kind: rbac.authorization.k8s.io/v1/ClusterRole, name: "${@fullname}"}]}
      - objects:
          - kind: apps/v1/DaemonSet
            name: "${@fullname}"
            image: cr.fluentbit.io/fluent/fluent-bit
            volumes: ["${daemonSetVolumes}", "${extraVolumes}"]
            env: ["${env}"]
            envFrom: ["${envFrom}"]
            needs: ["ConfigMap/./${existingConfigMap}", "PriorityClass/${priorityClassName}"]
      - {unless: [serviceAccount.create=false], objects: [{kind: v1/ServiceAccount, name: "${serviceAccount.name:-${@fullname}}"}]}
      - when: [autoscaling.vpa.enabled]
        omittedWithout: autoscaling.k8s.io/VerticalPodAutoscaler
        objects:
          - {kind: autoscaling.k8s.io/v1/VerticalPodAutoscaler, name: "${@fullname}", annotations: ["${autoscaling.vpa.annotations}"]}
      - when: [kind=Deployment]
        objects:
          - kind: apps/v1/Deployment
            name: "${@fullname}"
            image: cr.fluentbit.io/fluent/fluent-bit
            env: ["${env}"]
            envFrom: ["${envFrom}"]
            needs: ["ConfigMap/./${existingConfigMap}", "PriorityClass/${priorityClassName}"]
            volumes: ["${extraVolumes}"]
      - when: [openShift.enabled]
        unless: [openShift.securityContextConstraints.create=false]
        objects:
          - kind: security.openshift.io/v1/SecurityContextConstraints
            name: "${@fullname}"
            annotations: ["${openShift.securityContextConstraints.annotations}"]
      - when: [prometheusRule.enabled]
        omittedWithout: monitoring.coreos.com/PrometheusRule
        objects: [{kind: monitoring.coreos.com/v1/PrometheusRule, name: "${@fullname}", namespace: "${prometheusRule.namespace}"}]
      - when: [serviceMonitor.enabled]
        omittedWithout: monitoring.coreos.com/ServiceMonitor
        objects: [{kind: monitoring.coreos.com/v1/ServiceMonitor, name: "${@fullname}", namespace: "${serviceMonitor.namespace}"}]
      - when: [kind=Deployment, ingress.enabled]
        objects:
          - kind: networking.k8s.io/v1/Ingress
            name: "${@fullname}"
            annotations: ["${ingress.annotations}"]
            spec: {ingressClassName: "${ingress.ingressClassName}"}
