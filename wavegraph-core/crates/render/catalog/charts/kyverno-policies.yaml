# Derived with `wavegraph catalog learn` from the source of each checked release.
version: 1
charts:
  - name: kyverno-policies
    source: https://github.com/kyverno/kyverno (charts/kyverno-policies)
    checked: [3.0.1, 3.3.2, 3.9.0]
    rules:
      - until: 3.3.2
        objects:
          - {kind: kyverno.io/v1/ClusterPolicy, name: disallow-capabilities}
          - {kind: kyverno.io/v1/ClusterPolicy, name: disallow-host-namespaces}
          - {kind: kyverno.io/v1/ClusterPolicy, name: disallow-host-path}
          - {kind: kyverno.io/v1/ClusterPolicy, name: disallow-host-ports}
          - {kind: kyverno.io/v1/ClusterPolicy, name: disallow-host-process}
          - {kind: kyverno.io/v1/ClusterPolicy, name: disallow-privileged-containers}
          - {kind: kyverno.io/v1/ClusterPolicy, name: disallow-proc-mount}
          - {kind: kyverno.io/v1/ClusterPolicy, name: disallow-selinux}
          - {kind: kyverno.io/v1/ClusterPolicy, name: restrict-apparmor-profiles}
          - {kind: kyverno.io/v1/ClusterPolicy, name: restrict-seccomp}
          - {kind: kyverno.io/v1/ClusterPolicy, name: restrict-sysctls}
      - since: 3.9.0
        objects:
          - {kind: policies.kyverno.io/v1beta1/ValidatingPolicy, name: disallow-capabilities, annotations: ["${customAnnotations}"]}
          - {kind: policies.kyverno.io/v1beta1/ValidatingPolicy, name: disallow-host-namespaces, annotations: ["${customAnnotations}"]}
          - {kind: policies.kyverno.io/v1beta1/ValidatingPolicy, name: disallow-host-path, annotations: ["${customAnnotations}"]}
          - {kind: policies.kyverno.io/v1beta1/ValidatingPolicy, name: disallow-host-ports, annotations: ["${customAnnotations}"]}
          - {kind: policies.kyverno.io/v1beta1/ValidatingPolicy, name: disallow-host-process, annotations: ["${customAnnotations}"]}
          - kind: policies.kyverno.io/v1beta1/ValidatingPolicy
            name: disallow-privileged-containers
            annotations: ["${customAnnotations}"]
          - {kind: policies.kyverno.io/v1beta1/ValidatingPolicy, name: disallow-proc-mount, annotations: ["${customAnnotations}"]}
          - {kind: policies.kyverno.io/v1beta1/ValidatingPolicy, name: disallow-selinux, annotations: ["${customAnnotations}"]}
          - {kind: policies.kyverno.io/v1beta1/ValidatingPolicy, name: restrict-apparmor-profiles, annotations: ["${customAnnotations}"]}
          - {kind: policies.kyverno.io/v1beta1/ValidatingPolicy, name: restrict-seccomp, annotations: ["${customAnnotations}"]}
          - {kind: policies.kyverno.io/v1beta1/ValidatingPolicy, name: restrict-sysctls, annotations: ["${customAnnotations}"]}
