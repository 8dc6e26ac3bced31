# From https://github.com/keycloak/keycloak-k8s-resources, at the tags of the checked versions.
version: 1
manifests:
  - repository: keycloak/keycloak-k8s-resources
    paths: [kubernetes/keycloaks.k8s.keycloak.org-v1.yml]
    checked: [26.0.0]
    rules:
      - objects:
          - {crd: k8s.keycloak.org/Keycloak, served: [v2alpha1]}
  - repository: keycloak/keycloak-k8s-resources
    paths: [kubernetes/keycloakrealmimports.k8s.keycloak.org-v1.yml]
    checked: [26.0.0]
    rules:
      - objects:
          - {crd: k8s.keycloak.org/KeycloakRealmImport, served: [v2alpha1]}
