# Derived with `wavegraph catalog learn` from the source of each checked release.
version: 1
charts:
  - name: tofu-controller
    source: https://github.com/flux-iac/tofu-controller (charts/tofu-controller)
    checked: [0.16.0, 0.16.5]
    rules:
      - {unless: [serviceAccount.create=false], objects: [{kind: v1/ServiceAccount, name: "${serviceAccount.name:-${@fullname}}"}]}
      - objects:
          - kind: apps/v1/Deployment
            name: "${@fullname}"
            image: ghcr.io/flux-iac/tofu-controller
            needs: ["PriorityClass/${priorityClassName}"]
            volumes: ["${volumes}"]
      - {unless: [awsPackage.install=false], objects: [{kind: source.toolkit.fluxcd.io/v1/OCIRepository, name: aws-package}]}
      - {unless: [rbac.create=false], objects: [{kind: rbac.authorization.k8s.io/v1/ClusterRole, name: tofu-cluster-reconciler-role}]}
      - unless: [runner.serviceAccount.create=false]
        objects:
          - {kind: v1/ServiceAccount, name: "${runner.serviceAccount.name:-tf-runner}", namespace: flux-system}
          - {kind: v1/Secret, name: tf-runner.cache-encryption, namespace: flux-system}
          - {kind: v1/ServiceAccount, name: "${runner.serviceAccount.name:-tf-runner}"}
          - {kind: v1/Secret, name: tf-runner.cache-encryption}
      - {delivery: crd-directory, objects: [{crd: infra.contrib.fluxcd.io/Terraform, served: [v1alpha1, v1alpha2], large: true}]}
      - when: [branchPlanner.enabled]
        objects:
          - kind: apps/v1/Deployment
            name: "${@fullname}-branch-planner"
            image: ghcr.io/flux-iac/branch-planner
            needs: ["PriorityClass/${priorityClassName}"]
      - when: [eksSecurityGroupPolicy.create]
        objects: [{kind: vpcresources.k8s.aws/v1beta1/SecurityGroupPolicy, name: tofu-controller, hook: pre-install}]
      - when: [metrics.enabled, metrics.serviceMonitor.enabled]
        objects:
          - kind: monitoring.coreos.com/v1/ServiceMonitor
            name: "${@fullname}"
            annotations: ["${metrics.serviceMonitor.annotations}"]
            namespace: "${metrics.serviceMonitor.namespace}"

      # The rules below were written from the source, since probing cannot find them.
      - each: ["runner.serviceAccount.allowedNamespaces[]"]
        unless: [/runner.serviceAccount.create=false]
        objects: [{kind: v1/ServiceAccount, name: "${/runner.serviceAccount.name:-tf-runner}", namespace: "${}"}]
