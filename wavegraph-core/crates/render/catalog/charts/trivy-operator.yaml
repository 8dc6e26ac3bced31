# Derived with `wavegraph catalog learn` from the source of each checked release.
version: 1
charts:
  - name: trivy-operator
    source: https://github.com/aquasecurity/trivy-operator (deploy/helm)
    checked: [0.34.0]
    rules:
      - objects:
          - kind: apps/v1/Deployment
            name: "${@fullname}"
            image: mirror.gcr.io/aquasec/trivy-operator
            namespace: "${operator.namespace}"
            env: ["${extraEnv}"]
            needs: ["PriorityClass/${priorityClassName}", "Secret/./${operator.valuesFromSecret}"]
            volumes: ["${volumes}"]
          - {kind: aquasecurity.github.io/v1alpha1/ClusterComplianceReport, name: k8s-cis-1.23}
          - {kind: aquasecurity.github.io/v1alpha1/ClusterComplianceReport, name: k8s-nsa-1.0}
          - {kind: aquasecurity.github.io/v1alpha1/ClusterComplianceReport, name: k8s-pss-baseline-0.1}
          - {kind: aquasecurity.github.io/v1alpha1/ClusterComplianceReport, name: k8s-pss-restricted-0.1}
      - {unless: [rbac.create=false], objects: [{kind: rbac.authorization.k8s.io/v1/ClusterRole, name: trivy-operator}]}
      - {unless: [policiesBundle.existingSecret], objects: [{kind: v1/Secret, name: trivy-operator, namespace: "${operator.namespace}"}]}
      - unless: [trivy.existingSecret]
        objects: [{kind: v1/Secret, name: trivy-operator-trivy-config, namespace: "${operator.namespace}"}]
      - unless: [serviceAccount.create=false]
        objects: [{kind: v1/ServiceAccount, name: "${serviceAccount.name:-${@fullname}}", namespace: "${operator.namespace}"}]
      - delivery: crd-directory
        objects:
          - {crd: aquasecurity.github.io/ClusterComplianceReport, served: [v1alpha1], scope: Cluster}
          - {crd: aquasecurity.github.io/ClusterConfigAuditReport, served: [v1alpha1], scope: Cluster}
          - {crd: aquasecurity.github.io/ClusterInfraAssessmentReport, served: [v1alpha1], scope: Cluster}
          - {crd: aquasecurity.github.io/ClusterRbacAssessmentReport, served: [v1alpha1], scope: Cluster}
          - {crd: aquasecurity.github.io/ClusterSbomReport, served: [v1alpha1], scope: Cluster}
          - {crd: aquasecurity.github.io/ClusterVulnerabilityReport, served: [v1alpha1], scope: Cluster}
          - {crd: aquasecurity.github.io/ConfigAuditReport, served: [v1alpha1]}
          - {crd: aquasecurity.github.io/ExposedSecretReport, served: [v1alpha1]}
          - {crd: aquasecurity.github.io/InfraAssessmentReport, served: [v1alpha1]}
          - {crd: aquasecurity.github.io/RbacAssessmentReport, served: [v1alpha1]}
          - {crd: aquasecurity.github.io/SbomReport, served: [v1alpha1]}
          - {crd: aquasecurity.github.io/VulnerabilityReport, served: [v1alpha1]}
      - when: [alternateReportStorage.enabled]
        objects:
          - kind: v1/PersistentVolumeClaim
            name: trivy-operator-pvc
            spec: {storageClassName: "${alternateReportStorage.storageClassName}"}
            namespace: "${operator.namespace}"
      - when: [operator.builtInTrivyServer]
        objects:
          - kind: apps/v1/StatefulSet
            name: trivy-server
            image: mirror.gcr.io/aquasec/trivy
            namespace: "${operator.namespace}"
            needs: ["PriorityClass/${trivy.priorityClassName}", "Secret/./${trivy.valuesFromSecret}"]
            volumes: ["${trivy.server.extraServerVolumes.volumes}"]
      - when: [operator.builtInTrivyServer]
        unless: [trivy.storageClassEnabled=false]
        objects:
          - kind: apps/v1/StatefulSet
            name: trivy-server
            namespace: "${operator.namespace}"
            needs: ["StorageClass/${trivy.storageClassName}"]
      - when: [serviceMonitor.enabled]
        objects:
          - kind: monitoring.coreos.com/v1/ServiceMonitor
            name: "${@fullname}"
            namespace: "${serviceMonitor.namespace:-${operator.namespace}}"
            annotations: ["${serviceMonitor.annotations}"]
