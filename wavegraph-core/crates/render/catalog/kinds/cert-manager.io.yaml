# From github.com/cert-manager/cert-manager (cert-manager 1.21.1) and
# github.com/cert-manager/trust-manager (trust-manager 0.24.0).
version: 1
kinds:
  - group: cert-manager.io
    kinds: [Certificate, Issuer, ClusterIssuer]
    controller: cert-manager
    awaitedBy: [argocd]
  - group: cert-manager.io
    kinds: [Certificate]
    rules:
      - provides: ["Secret/./${spec.secretName}"]
      - each: [spec.issuerRef]
        unless: [group!=cert-manager.io, kind!=Issuer]
        needs: ["Issuer/./${name}"]
      - each: [spec.issuerRef]
        when: [kind=ClusterIssuer]
        unless: [group!=cert-manager.io]
        needs: ["ClusterIssuer/${name}"]
      - when: ["spec.secretTemplate.annotations[reflector.v1.k8s.emberstack.com/reflection-auto-enabled]"]
        provides: ["Secret/*/${spec.secretName}"]
  - group: cert-manager.io
    kinds: [Issuer]
    rules:
      - needs: ["Secret/./${spec.ca.secretName}"]
  - group: trust.cert-manager.io
    kinds: [Bundle]
    controller: trust-manager
    rules:
      - when: [spec.target.configMap]
        provides: ["ConfigMap/*/${@name}"]
      - when: [spec.target.secret]
        provides: ["Secret/*/${@name}"]
  - {group: acme.cert-manager.io, scope: Namespaced, kinds: [Challenge, Order]}
  - {group: cert-manager.io, scope: Cluster, kinds: [ClusterIssuer]}
  - {group: cert-manager.io, scope: Namespaced, kinds: [Certificate, CertificateRequest, Issuer]}
  - {group: trust.cert-manager.io, scope: Cluster, kinds: [Bundle]}
