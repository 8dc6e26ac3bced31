# From https://github.com/kubernetes-sigs/external-dns, at the tags of the checked versions.
version: 1
manifests:
  - repository: kubernetes-sigs/external-dns
    paths: [config/crd/standard, docs/sources/crd/crd-manifest.yaml, docs/contributing/crd-source/crd-manifest.yaml]
    crdFiles: [config/crd/standard]
    checked: [0.22.0]
    rules:
      - objects:
          - {crd: externaldns.k8s.io/DNSEndpoint, served: [v1alpha1]}
          - {crd: externaldns.k8s.io/DNSRecord, served: [v1alpha1]}
