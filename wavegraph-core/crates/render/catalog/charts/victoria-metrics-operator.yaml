# Derived with `wavegraph catalog learn` from the source of each checked release.
version: 1
charts:
  - name: victoria-metrics-operator
    source: https://github.com/VictoriaMetrics/helm-charts (charts/victoria-metrics-operator)
    checked: [0.40.4, 0.42.4, 0.67.2]
    rules:
      - unless: [crds.enabled=false, crds.plain]
        objects:
          - {crd: operator.victoriametrics.com/VLogs, served: [v1beta1], plural: vlogs}
          - {crd: operator.victoriametrics.com/VMAgent, served: [v1beta1]}
          - {crd: operator.victoriametrics.com/VMAlertmanagerConfig, served: [v1beta1]}
          - {crd: operator.victoriametrics.com/VMAlertmanager, served: [v1beta1]}
          - {crd: operator.victoriametrics.com/VMAlert, served: [v1beta1]}
          - {crd: operator.victoriametrics.com/VMAuth, served: [v1beta1]}
          - {crd: operator.victoriametrics.com/VMCluster, served: [v1beta1]}
          - {crd: operator.victoriametrics.com/VMNodeScrape, served: [v1beta1]}
          - {crd: operator.victoriametrics.com/VMPodScrape, served: [v1beta1]}
          - {crd: operator.victoriametrics.com/VMProbe, served: [v1beta1]}
          - {crd: operator.victoriametrics.com/VMRule, served: [v1beta1]}
          - {crd: operator.victoriametrics.com/VMScrapeConfig, served: [v1beta1]}
          - {crd: operator.victoriametrics.com/VMServiceScrape, served: [v1beta1]}
          - {crd: operator.victoriametrics.com/VMSingle, served: [v1beta1]}
          - {crd: operator.victoriametrics.com/VMStaticScrape, served: [v1beta1]}
          - {crd: operator.victoriametrics.com/VMUser, served: [v1beta1]}
      - {objectsFrom: extraObjects}
      - {unless: [rbac.create=false], objects: [{kind: rbac.authorization.k8s.io/v1/ClusterRole, name: "${@fullname}"}]}
      - objects:
          - kind: v1/Service
            name: "${@fullname}"
            spec: {selector: {app.kubernetes.io/instance: "${@release}", app.kubernetes.io/name: victoria-metrics-operator}}
      - {unless: [serviceAccount.create=false], objects: [{kind: v1/ServiceAccount, name: "${serviceAccount.name:-${@fullname}}"}]}
      - unless: [admissionWebhooks.enabled=false, admissionWebhooks.certManager.enabled]
        objects: [{kind: v1/Secret, name: "${@fullname}-validation"}]
      - until: 0.40.4
        objects:
          - kind: apps/v1/Deployment
            name: "${@fullname}"
            labels: {app.kubernetes.io/instance: "${@release}", app.kubernetes.io/name: victoria-metrics-operator}
            image: victoriametrics/operator
            envFrom: ["${envFrom}"]
            volumes: ["${extraVolumes}"]
      - until: 0.42.4
        unless: [admissionWebhooks.enabled=false]
        objects:
          - kind: admissionregistration.k8s.io/v1/ValidatingWebhookConfiguration
            name: "${@fullname}-admission"
            webhooks:
              - failurePolicy: "${admissionWebhooks.policy:-Fail}"
                objectSelector: {matchExpressions: [{key: app.kubernetes.io/name, operator: NotIn, values: [victoria-metrics-operator]}]}
                clientConfig: {service: {name: "${@fullname}", namespace: "${@namespace}"}}
                rules:
                  - operations: [CREATE, UPDATE]
                    apiGroups: [operator.victoriametrics.com]
                    resources:
                      - vlogs
                      - vmagents
                      - vmalerts
                      - vmalertmanagers
                      - vmalertmanagerconfigs
                      - vmauths
                      - vmclusters
                      - vmrules
                      - vmsingles
                      - vmusers
      - since: 0.42.4
        until: 0.42.4
        objects:
          - kind: apps/v1/Deployment
            name: "${@fullname}"
            labels: {app.kubernetes.io/instance: "${@release}", app.kubernetes.io/name: victoria-metrics-operator}
            image: victoriametrics/operator
            envFrom: ["${envFrom}"]
            volumes: ["${extraVolumes}"]
            needs: ["PriorityClass/${priorityClassName}"]
      - since: 0.67.2
        unless: [crds.enabled=false, crds.plain]
        objects:
          - {crd: operator.victoriametrics.com/VLAgent, served: [v1]}
          - {crd: operator.victoriametrics.com/VLCluster, served: [v1]}
          - {crd: operator.victoriametrics.com/VLDistributed, served: [v1alpha1], plural: vldistributed}
          - {crd: operator.victoriametrics.com/VLSingle, served: [v1]}
          - {crd: operator.victoriametrics.com/VMAnomaly, served: [v1]}
          - {crd: operator.victoriametrics.com/VMAnomalyConfig, served: [v1]}
          - {crd: operator.victoriametrics.com/VMDistributed, served: [v1alpha1], plural: vmdistributed}
          - {crd: operator.victoriametrics.com/VTCluster, served: [v1]}
          - {crd: operator.victoriametrics.com/VTSingle, served: [v1]}
      - since: 0.67.2
        objects:
          - kind: apps/v1/Deployment
            name: "${@fullname}"
            labels: {app.kubernetes.io/instance: "${@release}", app.kubernetes.io/name: victoria-metrics-operator}
            image: victoriametrics/operator
            envFrom: ["${envFrom}"]
            volumes: ["${extraVolumes}"]
            needs: ["PriorityClass/${priorityClassName}", "RuntimeClass/${runtimeClassName}"]
      - since: 0.67.2
        unless: [admissionWebhooks.enabled=false]
        objects:
          - kind: admissionregistration.k8s.io/v1/ValidatingWebhookConfiguration
            name: "${@fullname}-admission"
            webhooks:
              - failurePolicy: "${admissionWebhooks.policy:-Fail}"
                objectSelector: {matchExpressions: [{key: app.kubernetes.io/name, operator: NotIn, values: [victoria-metrics-operator]}]}
                clientConfig: {service: {name: "${@fullname}", namespace: "${@namespace}"}}
                rules:
                  - operations: [CREATE, UPDATE]
                    apiGroups: [operator.victoriametrics.com]
                    resources:
                      - vlagents
                      - vlclusters
                      - vldistributed
                      - vlogs
                      - vlsingles
                      - vmagents
                      - vmalertmanagerconfigs
                      - vmalertmanagers
                      - vmalerts
                      - vmanomalies
                      - vmanomalyconfigs
                      - vmauths
                      - vmclusters
                      - vmdistributed
                      - vmnodescrapes
                      - vmpodscrapes
                      - vmprobes
                      - vmrules
                      - vmscrapeconfigs
                      - vmservicescrapes
                      - vmsingles
                      - vmstaticscrapes
                      - vmusers
                      - vtclusters
                      - vtsingles
            annotations: ["${admissionWebhooks.annotations}"]
      - when: [admissionWebhooks.certManager.enabled]
        unless: [admissionWebhooks.enabled=false]
        objects:
          - {kind: cert-manager.io/v1/Issuer, name: "${@fullname}-root"}
          - {kind: cert-manager.io/v1/Certificate, name: "${@fullname}-root-ca", spec: {secretName: "${@fullname}-root-ca"}}
          - {kind: cert-manager.io/v1/Issuer, name: "${@fullname}-issuer"}
          - {kind: cert-manager.io/v1/Certificate, name: "${@fullname}-validation", spec: {secretName: "${@fullname}-validation"}}
      - until: 0.42.4
        when: [admissionWebhooks.enabledCRDValidation.vlogs=false]
        unless: [admissionWebhooks.enabled=false]
        objects:
          - kind: admissionregistration.k8s.io/v1/ValidatingWebhookConfiguration
            name: "${@fullname}-admission"
            webhooks:
              - failurePolicy: "${admissionWebhooks.policy:-Fail}"
                objectSelector: {matchExpressions: [{key: app.kubernetes.io/name, operator: NotIn, values: [victoria-metrics-operator]}]}
                clientConfig: {service: {name: "${@fullname}", namespace: "${@namespace}"}}
                rules:
                  - operations: [CREATE, UPDATE]
                    apiGroups: [operator.victoriametrics.com]
                    resources:
                      - vmagents
                      - vmalerts
                      - vmalertmanagers
                      - vmalertmanagerconfigs
                      - vmauths
                      - vmclusters
                      - vmrules
                      - vmsingles
                      - vmusers
      - until: 0.42.4
        when: [admissionWebhooks.enabledCRDValidation.vmagent=false]
        unless: [admissionWebhooks.enabled=false]
        objects:
          - kind: admissionregistration.k8s.io/v1/ValidatingWebhookConfiguration
            name: "${@fullname}-admission"
            webhooks:
              - failurePolicy: "${admissionWebhooks.policy:-Fail}"
                objectSelector: {matchExpressions: [{key: app.kubernetes.io/name, operator: NotIn, values: [victoria-metrics-operator]}]}
                clientConfig: {service: {name: "${@fullname}", namespace: "${@namespace}"}}
                rules:
                  - operations: [CREATE, UPDATE]
                    apiGroups: [operator.victoriametrics.com]
                    resources: [vlogs, vmalerts, vmalertmanagers, vmalertmanagerconfigs, vmauths, vmclusters, vmrules, vmsingles, vmusers]
      - until: 0.42.4
        when: [admissionWebhooks.enabledCRDValidation.vmalert=false]
        unless: [admissionWebhooks.enabled=false]
        objects:
          - kind: admissionregistration.k8s.io/v1/ValidatingWebhookConfiguration
            name: "${@fullname}-admission"
            webhooks:
              - failurePolicy: "${admissionWebhooks.policy:-Fail}"
                objectSelector: {matchExpressions: [{key: app.kubernetes.io/name, operator: NotIn, values: [victoria-metrics-operator]}]}
                clientConfig: {service: {name: "${@fullname}", namespace: "${@namespace}"}}
                rules:
                  - operations: [CREATE, UPDATE]
                    apiGroups: [operator.victoriametrics.com]
                    resources: [vlogs, vmagents, vmalertmanagers, vmalertmanagerconfigs, vmauths, vmclusters, vmrules, vmsingles, vmusers]
      - until: 0.42.4
        when: [admissionWebhooks.enabledCRDValidation.vmalertmanager=false]
        unless: [admissionWebhooks.enabled=false]
        objects:
          - kind: admissionregistration.k8s.io/v1/ValidatingWebhookConfiguration
            name: "${@fullname}-admission"
            webhooks:
              - failurePolicy: "${admissionWebhooks.policy:-Fail}"
                objectSelector: {matchExpressions: [{key: app.kubernetes.io/name, operator: NotIn, values: [victoria-metrics-operator]}]}
                clientConfig: {service: {name: "${@fullname}", namespace: "${@namespace}"}}
                rules:
                  - operations: [CREATE, UPDATE]
                    apiGroups: [operator.victoriametrics.com]
                    resources: [vlogs, vmagents, vmalerts, vmalertmanagerconfigs, vmauths, vmclusters, vmrules, vmsingles, vmusers]
      - until: 0.42.4
        when: [admissionWebhooks.enabledCRDValidation.vmalertmanagerconfig=false]
        unless: [admissionWebhooks.enabled=false]
        objects:
          - kind: admissionregistration.k8s.io/v1/ValidatingWebhookConfiguration
            name: "${@fullname}-admission"
            webhooks:
              - failurePolicy: "${admissionWebhooks.policy:-Fail}"
                objectSelector: {matchExpressions: [{key: app.kubernetes.io/name, operator: NotIn, values: [victoria-metrics-operator]}]}
                clientConfig: {service: {name: "${@fullname}", namespace: "${@namespace}"}}
                rules:
                  - operations: [CREATE, UPDATE]
                    apiGroups: [operator.victoriametrics.com]
                    resources: [vlogs, vmagents, vmalerts, vmalertmanagers, vmauths, vmclusters, vmrules, vmsingles, vmusers]
      - until: 0.42.4
        when: [admissionWebhooks.enabledCRDValidation.vmauth=false]
        unless: [admissionWebhooks.enabled=false]
        objects:
          - kind: admissionregistration.k8s.io/v1/ValidatingWebhookConfiguration
            name: "${@fullname}-admission"
            webhooks:
              - failurePolicy: "${admissionWebhooks.policy:-Fail}"
                objectSelector: {matchExpressions: [{key: app.kubernetes.io/name, operator: NotIn, values: [victoria-metrics-operator]}]}
                clientConfig: {service: {name: "${@fullname}", namespace: "${@namespace}"}}
                rules:
                  - operations: [CREATE, UPDATE]
                    apiGroups: [operator.victoriametrics.com]
                    resources: [vlogs, vmagents, vmalerts, vmalertmanagers, vmalertmanagerconfigs, vmclusters, vmrules, vmsingles, vmusers]
      - until: 0.42.4
        when: [admissionWebhooks.enabledCRDValidation.vmcluster=false]
        unless: [admissionWebhooks.enabled=false]
        objects:
          - kind: admissionregistration.k8s.io/v1/ValidatingWebhookConfiguration
            name: "${@fullname}-admission"
            webhooks:
              - failurePolicy: "${admissionWebhooks.policy:-Fail}"
                objectSelector: {matchExpressions: [{key: app.kubernetes.io/name, operator: NotIn, values: [victoria-metrics-operator]}]}
                clientConfig: {service: {name: "${@fullname}", namespace: "${@namespace}"}}
                rules:
                  - operations: [CREATE, UPDATE]
                    apiGroups: [operator.victoriametrics.com]
                    resources: [vlogs, vmagents, vmalerts, vmalertmanagers, vmalertmanagerconfigs, vmauths, vmrules, vmsingles, vmusers]
      - until: 0.42.4
        when: [admissionWebhooks.enabledCRDValidation.vmrule=false]
        unless: [admissionWebhooks.enabled=false]
        objects:
          - kind: admissionregistration.k8s.io/v1/ValidatingWebhookConfiguration
            name: "${@fullname}-admission"
            webhooks:
              - failurePolicy: "${admissionWebhooks.policy:-Fail}"
                objectSelector: {matchExpressions: [{key: app.kubernetes.io/name, operator: NotIn, values: [victoria-metrics-operator]}]}
                clientConfig: {service: {name: "${@fullname}", namespace: "${@namespace}"}}
                rules:
                  - operations: [CREATE, UPDATE]
                    apiGroups: [operator.victoriametrics.com]
                    resources: [vlogs, vmagents, vmalerts, vmalertmanagers, vmalertmanagerconfigs, vmauths, vmclusters, vmsingles, vmusers]
      - until: 0.42.4
        when: [admissionWebhooks.enabledCRDValidation.vmsingle=false]
        unless: [admissionWebhooks.enabled=false]
        objects:
          - kind: admissionregistration.k8s.io/v1/ValidatingWebhookConfiguration
            name: "${@fullname}-admission"
            webhooks:
              - failurePolicy: "${admissionWebhooks.policy:-Fail}"
                objectSelector: {matchExpressions: [{key: app.kubernetes.io/name, operator: NotIn, values: [victoria-metrics-operator]}]}
                clientConfig: {service: {name: "${@fullname}", namespace: "${@namespace}"}}
                rules:
                  - operations: [CREATE, UPDATE]
                    apiGroups: [operator.victoriametrics.com]
                    resources: [vlogs, vmagents, vmalerts, vmalertmanagers, vmalertmanagerconfigs, vmauths, vmclusters, vmrules, vmusers]
      - until: 0.42.4
        when: [admissionWebhooks.enabledCRDValidation.vmuser=false]
        unless: [admissionWebhooks.enabled=false]
        objects:
          - kind: admissionregistration.k8s.io/v1/ValidatingWebhookConfiguration
            name: "${@fullname}-admission"
            webhooks:
              - failurePolicy: "${admissionWebhooks.policy:-Fail}"
                objectSelector: {matchExpressions: [{key: app.kubernetes.io/name, operator: NotIn, values: [victoria-metrics-operator]}]}
                clientConfig: {service: {name: "${@fullname}", namespace: "${@namespace}"}}
                rules:
                  - operations: [CREATE, UPDATE]
                    apiGroups: [operator.victoriametrics.com]
                    resources: [vlogs, vmagents, vmalerts, vmalertmanagers, vmalertmanagerconfigs, vmauths, vmclusters, vmrules, vmsingles]
      - when: [crds.plain]
        delivery: crd-directory
        objects:
          - {crd: operator.victoriametrics.com/VLogs, served: [v1beta1], plural: vlogs}
          - {crd: operator.victoriametrics.com/VMAgent, served: [v1beta1]}
          - {crd: operator.victoriametrics.com/VMAlertmanagerConfig, served: [v1beta1]}
          - {crd: operator.victoriametrics.com/VMAlertmanager, served: [v1beta1]}
          - {crd: operator.victoriametrics.com/VMAlert, served: [v1beta1]}
          - {crd: operator.victoriametrics.com/VMAuth, served: [v1beta1]}
          - {crd: operator.victoriametrics.com/VMCluster, served: [v1beta1]}
          - {crd: operator.victoriametrics.com/VMNodeScrape, served: [v1beta1]}
          - {crd: operator.victoriametrics.com/VMPodScrape, served: [v1beta1]}
          - {crd: operator.victoriametrics.com/VMProbe, served: [v1beta1]}
          - {crd: operator.victoriametrics.com/VMRule, served: [v1beta1]}
          - {crd: operator.victoriametrics.com/VMScrapeConfig, served: [v1beta1]}
          - {crd: operator.victoriametrics.com/VMServiceScrape, served: [v1beta1]}
          - {crd: operator.victoriametrics.com/VMSingle, served: [v1beta1]}
          - {crd: operator.victoriametrics.com/VMStaticScrape, served: [v1beta1]}
          - {crd: operator.victoriametrics.com/VMUser, served: [v1beta1]}
      - since: 0.67.2
        when: [crds.plain]
        delivery: crd-directory
        objects:
          - {crd: operator.victoriametrics.com/VLAgent, served: [v1]}
          - {crd: operator.victoriametrics.com/VLCluster, served: [v1]}
          - {crd: operator.victoriametrics.com/VLDistributed, served: [v1alpha1], plural: vldistributed}
          - {crd: operator.victoriametrics.com/VLSingle, served: [v1]}
          - {crd: operator.victoriametrics.com/VMAnomaly, served: [v1]}
          - {crd: operator.victoriametrics.com/VMAnomalyConfig, served: [v1]}
          - {crd: operator.victoriametrics.com/VMDistributed, served: [v1alpha1], plural: vmdistributed}
          - {crd: operator.victoriametrics.com/VTCluster, served: [v1]}
          - {crd: operator.victoriametrics.com/VTSingle, served: [v1]}
      - until: 0.42.4
        when: [serviceMonitor.enabled]
        objects:
          - kind: operator.victoriametrics.com/v1beta1/VMServiceScrape
            name: "${@fullname}"
            annotations: ["${annotations}", "${serviceMonitor.annotations}"]
      - since: 0.67.2
        when: [serviceMonitor.enabled]
        unless: [serviceMonitor.vm=false]
        objects:
          - kind: operator.victoriametrics.com/v1beta1/VMServiceScrape
            name: "${@fullname}"
            annotations: ["${annotations}", "${serviceMonitor.annotations}"]
      - since: 0.67.2
        when: [crds.plain, crds.upgrade.enabled]
        objects:
          - kind: batch/v1/Job
            name: "${@release}-crds-upgrade-crds"
            hook: pre-install
            annotations: {helm.sh/hook-weight: "5"}
            env: ["${crds.upgrade.env}"]
            volumes: ["${crds.upgrade.extraVolumes}"]
      - since: 0.67.2
        when: [serviceMonitor.vm=false, serviceMonitor.enabled]
        objects:
          - kind: monitoring.coreos.com/v1/ServiceMonitor
            name: "${@fullname}"
            annotations: ["${annotations}", "${serviceMonitor.annotations}"]
