# From github.com/kyverno/kyverno (kyverno 3.9.0).
version: 1
kinds:
  - group: kyverno.io
    scope: Cluster
    kinds: [ClusterAdmissionReport, ClusterBackgroundScanReport, ClusterCleanupPolicy, ClusterPolicy,
      GlobalContextEntry]
  - group: kyverno.io
    scope: Namespaced
    kinds: [AdmissionReport, BackgroundScanReport, CleanupPolicy, Policy, PolicyException, UpdateRequest]
  - group: policies.kyverno.io
    scope: Cluster
    kinds: [DeletingPolicy, GeneratingPolicy, ImageValidatingPolicy, MutatingPolicy, ValidatingPolicy]
  - group: policies.kyverno.io
    scope: Namespaced
    kinds: [NamespacedDeletingPolicy, NamespacedGeneratingPolicy, NamespacedImageValidatingPolicy,
      NamespacedMutatingPolicy, NamespacedValidatingPolicy, PolicyException]
  - {group: reports.kyverno.io, scope: Cluster, kinds: [ClusterEphemeralReport]}
  - {group: reports.kyverno.io, scope: Namespaced, kinds: [EphemeralReport]}
