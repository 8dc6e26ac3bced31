# Derived with `wavegraph catalog learn` from the source of each checked release.
version: 1
charts:
  - name: tf-controller
    source: https://github.com/flux-iac/tofu-controller (charts/tf-controller)
    checked: [0.9.0, 0.15.1]
    rules:
      - {unless: [serviceAccount.create=false], objects: [{kind: v1/ServiceAccount, name: "${serviceAccount.name:-${@fullname}}"}]}
      - {unless: [rbac.create=false], objects: [{kind: rbac.authorization.k8s.io/v1/ClusterRole, name: tf-manager-role}]}
      - unless: [runner.serviceAccount.create=false]
        objects: [{kind: v1/ServiceAccount, name: "${runner.serviceAccount.name:-tf-runner}"}]
      - {until: 0.9.0, unless: [installCRDs=false], objects: [{crd: infra.contrib.fluxcd.io/Terraform, served: [v1alpha1]}]}
      - {until: 0.9.0, objects: [{kind: apps/v1/Deployment, name: "${@fullname}", image: ghcr.io/weaveworks/tf-controller}]}
      - {since: 0.15.1, unless: [installCRDs=false], objects: [{crd: infra.contrib.fluxcd.io/Terraform, served: [v1alpha1, v1alpha2], large: true}]}
      - since: 0.15.1
        objects:
          - kind: apps/v1/Deployment
            name: "${@fullname}"
            image: ghcr.io/weaveworks/tf-controller
            needs: ["PriorityClass/${priorityClassName}"]
            volumes: ["${volumes}"]
      - since: 0.15.1
        unless: [awsPackage.install=false]
        objects: [{kind: source.toolkit.fluxcd.io/v1beta2/OCIRepository, name: aws-package}]
      - since: 0.15.1
        when: [branchBasedPlanner.enabled]
        objects:
          - kind: apps/v1/Deployment
            name: "${@fullname}-planner"
            image: ghcr.io/weaveworks/branch-based-planner
            needs: ["PriorityClass/${priorityClassName}"]
      - since: 0.15.1
        when: [eksSecurityGroupPolicy.create]
        objects: [{kind: vpcresources.k8s.aws/v1beta1/SecurityGroupPolicy, name: tf-controller, hook: pre-install}]
      - since: 0.15.1
        when: [metrics.enabled, metrics.serviceMonitor.enabled]
        objects:
          - kind: monitoring.coreos.com/v1/ServiceMonitor
            name: "${@fullname}"
            annotations: ["${metrics.serviceMonitor.annotations}"]
            namespace: "${metrics.serviceMonitor.namespace}"

      # The rules below were written from the source, since probing cannot find them.
      - each: ["runner.serviceAccount.allowedNamespaces[]"]
        unless: [/runner.serviceAccount.create=false]
        objects: [{kind: v1/ServiceAccount, name: "${/runner.serviceAccount.name:-tf-runner}", namespace: "${}"}]
