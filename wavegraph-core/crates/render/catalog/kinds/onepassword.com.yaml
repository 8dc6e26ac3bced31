# From github.com/1Password/connect-helm-charts (connect 2.4.1).
version: 1
kinds:
  - group: onepassword.com
    kinds: [OnePasswordItem]
    controller: onepassword-operator
    awaitedBy: [argocd]
    rules:
      - provides: ["Secret/./${@name}"]
  - {group: onepassword.com, scope: Namespaced, kinds: [OnePasswordItem]}
