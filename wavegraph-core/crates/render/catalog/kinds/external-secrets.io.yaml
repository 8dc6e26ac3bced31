# From github.com/external-secrets/external-secrets (external-secrets 2.9.0).
version: 1
kinds:
  - group: external-secrets.io
    kinds: [ExternalSecret, ClusterExternalSecret, SecretStore, ClusterSecretStore, PushSecret]
    controller: external-secrets
    awaitedBy: [argocd]
  - group: external-secrets.io
    kinds: [ExternalSecret]
    rules:
      - unless: [spec.target.creationPolicy=Merge, spec.target.creationPolicy=None, spec.target.manifest]
        provides: ["Secret/./${spec.target.name:-${@name}}"]
      - provides: ["${spec.target.manifest.kind}/./${spec.target.name:-${@name}}"]
      - each: [spec.secretStoreRef, "spec.data[].sourceRef.storeRef", "spec.dataFrom[].sourceRef.storeRef"]
        unless: [kind=ClusterSecretStore]
        needs: ["SecretStore/./${name}"]
      - each: [spec.secretStoreRef, "spec.data[].sourceRef.storeRef", "spec.dataFrom[].sourceRef.storeRef"]
        when: [kind=ClusterSecretStore]
        needs: ["ClusterSecretStore/${name}"]
      - when: ["spec.target.template.metadata.annotations[reflector.v1.k8s.emberstack.com/reflection-auto-enabled]"]
        provides: ["Secret/*/${spec.target.name:-${@name}}"]
  - group: external-secrets.io
    kinds: [ClusterExternalSecret]
    rules:
      - provides: ["Secret/*/${spec.externalSecretSpec.target.name:-${spec.externalSecretName:-${@name}}}"]
      - when: [spec.externalSecretSpec.secretStoreRef.kind=ClusterSecretStore]
        needs: ["ClusterSecretStore/${spec.externalSecretSpec.secretStoreRef.name}"]
  - group: external-secrets.io
    kinds: [PushSecret]
    rules:
      - needs: ["Secret/./${spec.selector.secret.name}"]
  - group: external-secrets.io
    scope: Cluster
    kinds: [ClusterExternalSecret, ClusterPushSecret, ClusterSecretStore]
  - {group: external-secrets.io, scope: Namespaced, kinds: [ExternalSecret, PushSecret, SecretStore]}
  - {group: generators.external-secrets.io, scope: Cluster, kinds: [ClusterGenerator]}
  - group: generators.external-secrets.io
    scope: Namespaced
    kinds: [ACRAccessToken, BeyondtrustWorkloadCredentialsDynamicSecret, CloudsmithAccessToken,
      ECRAuthorizationToken, Fake, GCRAccessToken, GeneratorState, GithubAccessToken, GitlabDeployToken,
      Grafana, MFA, Password, QuayAccessToken, SSHKey, STSSessionToken, UUID, VaultDynamicSecret, Webhook]
recovery:
  secrets:
    - kinds: [external-secrets.io/ExternalSecret]
      store: spec.secretStoreRef.name
      keys: ["spec.data[].remoteRef.key", "spec.dataFrom[].extract.key"]
