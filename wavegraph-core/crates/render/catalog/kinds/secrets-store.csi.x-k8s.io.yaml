# From github.com/kubernetes-sigs/secrets-store-csi-driver (secrets-store-csi-driver 1.6.0).
version: 1
kinds:
  - group: secrets-store.csi.x-k8s.io
    kinds: [SecretProviderClass]
    rules:
      # The driver writes them as it mounts the volume, before the pod's containers start.
      - {each: ["spec.secretObjects[]"], moment: applied, provides: ["Secret/./${secretName}"]}
  - group: secrets-store.csi.x-k8s.io
    scope: Namespaced
    kinds: [SecretProviderClass, SecretProviderClassPodStatus]
