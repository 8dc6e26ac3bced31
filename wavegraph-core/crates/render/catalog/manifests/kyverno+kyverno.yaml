# From https://github.com/kyverno/kyverno, at the tags of the checked versions.
version: 1
manifests:
  - repository: kyverno/kyverno
    paths: [config/crds]
    checked: [1.11.0, 1.19.0]
    rules:
      - objects:
          - {crd: kyverno.io/ClusterPolicy, served: [v1, v2beta1], scope: Cluster, large: true}
          - {crd: kyverno.io/Policy, served: [v1, v2beta1], large: true}
          - {crd: wgpolicyk8s.io/ClusterPolicyReport, served: [v1alpha2], scope: Cluster}
          - {crd: wgpolicyk8s.io/PolicyReport, served: [v1alpha2]}
      - until: 1.11.0
        objects:
          - {crd: kyverno.io/AdmissionReport, served: [v1alpha2]}
          - {crd: kyverno.io/BackgroundScanReport, served: [v1alpha2]}
          - {crd: kyverno.io/CleanupPolicy, served: [v2alpha1, v2beta1]}
          - {crd: kyverno.io/ClusterAdmissionReport, served: [v1alpha2], scope: Cluster}
          - {crd: kyverno.io/ClusterBackgroundScanReport, served: [v1alpha2], scope: Cluster}
          - {crd: kyverno.io/ClusterCleanupPolicy, served: [v2alpha1, v2beta1], scope: Cluster}
          - {crd: kyverno.io/PolicyException, served: [v2alpha1, v2beta1]}
          - {crd: kyverno.io/UpdateRequest, served: [v1beta1]}
      - since: 1.19.0
        objects:
          - {crd: kyverno.io/CleanupPolicy, served: [v2, v2beta1]}
          - {crd: kyverno.io/ClusterCleanupPolicy, served: [v2, v2beta1], scope: Cluster}
          - {crd: kyverno.io/GlobalContextEntry, served: [v2, v2alpha1, v2beta1], scope: Cluster}
          - {crd: kyverno.io/PolicyException, served: [v2, v2beta1]}
          - {crd: kyverno.io/UpdateRequest, served: [v2]}
          - {crd: policies.kyverno.io/DeletingPolicy, served: [v1, v1alpha1, v1beta1], scope: Cluster}
          - {crd: policies.kyverno.io/GeneratingPolicy, served: [v1, v1alpha1, v1beta1], scope: Cluster}
          - {crd: policies.kyverno.io/ImageValidatingPolicy, served: [v1, v1alpha1, v1beta1], scope: Cluster}
          - {crd: policies.kyverno.io/MutatingPolicy, served: [v1, v1alpha1, v1beta1], scope: Cluster, large: true}
          - {crd: policies.kyverno.io/NamespacedDeletingPolicy, served: [v1, v1beta1]}
          - {crd: policies.kyverno.io/NamespacedGeneratingPolicy, served: [v1, v1beta1]}
          - {crd: policies.kyverno.io/NamespacedImageValidatingPolicy, served: [v1, v1beta1]}
          - {crd: policies.kyverno.io/NamespacedMutatingPolicy, served: [v1, v1beta1]}
          - {crd: policies.kyverno.io/NamespacedValidatingPolicy, served: [v1, v1beta1]}
          - {crd: policies.kyverno.io/PolicyException, served: [v1, v1alpha1, v1beta1]}
          - {crd: policies.kyverno.io/ValidatingPolicy, served: [v1, v1alpha1, v1beta1], scope: Cluster}
          - {crd: reports.kyverno.io/ClusterEphemeralReport, served: [v1], scope: Cluster}
          - {crd: reports.kyverno.io/EphemeralReport, served: [v1]}
