# Derived with `wavegraph catalog learn` from the source of each checked release.
version: 1
charts:
  - name: secrets-store-csi-driver
    source: https://github.com/kubernetes-sigs/secrets-store-csi-driver (charts/secrets-store-csi-driver)
    checked: [1.6.0]
    rules:
      - unless: [linux.crds.enabled=false]
        objects:
          - {kind: batch/v1/Job, name: secrets-store-csi-driver-upgrade-crds, hook: pre-install, annotations: {helm.sh/hook-weight: "10"}}
      - unless: [rbac.install=false]
        objects:
          - {kind: rbac.authorization.k8s.io/v1/ClusterRole, name: secretproviderclasses-admin-role}
          - {kind: v1/ServiceAccount, name: secrets-store-csi-driver}
      - unless: [linux.enabled=false]
        objects:
          - kind: apps/v1/DaemonSet
            name: "${@fullname}"
            image: registry.k8s.io/sig-storage/csi-node-driver-registrar
            env: ["${linux.env}"]
            needs: ["PriorityClass/${linux.priorityClassName}"]
            volumes: ["${linux.volumes}"]
      - delivery: crd-directory
        objects:
          - {crd: secrets-store.csi.x-k8s.io/SecretProviderClass, served: [v1, v1alpha1]}
          - {crd: secrets-store.csi.x-k8s.io/SecretProviderClassPodStatus, served: [v1, v1alpha1]}
      - when: [windows.enabled]
        objects:
          - kind: apps/v1/DaemonSet
            name: "${@fullname}-windows"
            image: registry.k8s.io/sig-storage/csi-node-driver-registrar
            env: ["${windows.env}"]
            needs: ["PriorityClass/${windows.priorityClassName}"]
            volumes: ["${windows.volumes}"]
