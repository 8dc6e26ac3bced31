# From https://github.com/argoproj/argo-cd, at the tags of the checked versions.
version: 1
manifests:
  - repository: argoproj/argo-cd
    paths: [manifests/install.yaml, manifests/install-with-hydrator.yaml, manifests/cluster-install]
    checked: [2.8.0, 2.14.0, 3.5.1]
    rules:
      - objects:
          - {crd: argoproj.io/Application, served: [v1alpha1]}
          - {crd: argoproj.io/ApplicationSet, served: [v1alpha1]}
          - {crd: argoproj.io/AppProject, served: [v1alpha1]}
          - {kind: v1/ServiceAccount, name: argocd-application-controller}
          - {kind: v1/ServiceAccount, name: argocd-applicationset-controller}
          - {kind: v1/ServiceAccount, name: argocd-dex-server}
          - {kind: v1/ServiceAccount, name: argocd-notifications-controller}
          - {kind: v1/ServiceAccount, name: argocd-redis}
          - {kind: v1/ServiceAccount, name: argocd-repo-server}
          - {kind: v1/ServiceAccount, name: argocd-server}
          - {kind: rbac.authorization.k8s.io/v1/ClusterRole, name: argocd-application-controller}
          - {kind: v1/Secret, name: argocd-notifications-secret}
          - {kind: v1/Secret, name: argocd-secret}
          - {kind: apps/v1/Deployment, name: argocd-applicationset-controller, image: quay.io/argoproj/argocd}
          - {kind: apps/v1/Deployment, name: argocd-dex-server, image: ghcr.io/dexidp/dex}
          - {kind: apps/v1/Deployment, name: argocd-notifications-controller, image: quay.io/argoproj/argocd}
          - {kind: apps/v1/Deployment, name: argocd-repo-server, image: quay.io/argoproj/argocd}
          - {kind: apps/v1/Deployment, name: argocd-server, image: quay.io/argoproj/argocd}
          - {kind: apps/v1/StatefulSet, name: argocd-application-controller, image: quay.io/argoproj/argocd}
      - since: 3.5.1
        objects: [{crd: argoproj.io/ApplicationSet, large: true}]
      - until: 2.14.0
        objects:
          - {kind: apps/v1/Deployment, name: argocd-redis, image: redis}
      - since: 3.5.1
        objects:
          - {kind: apps/v1/Deployment, name: argocd-redis, image: public.ecr.aws/docker/library/redis}
      - objects:
          - {kind: v1/ConfigMap, name: argocd-cm}
          - {kind: v1/ConfigMap, name: argocd-cmd-params-cm}
          - {kind: v1/ConfigMap, name: argocd-gpg-keys-cm}
          - {kind: v1/ConfigMap, name: argocd-notifications-cm}
          - {kind: v1/ConfigMap, name: argocd-rbac-cm}
          - {kind: v1/ConfigMap, name: argocd-ssh-known-hosts-cm}
          - {kind: v1/ConfigMap, name: argocd-tls-certs-cm}
          - {kind: v1/Service, name: argocd-applicationset-controller}
          - {kind: v1/Service, name: argocd-dex-server}
          - {kind: v1/Service, name: argocd-metrics}
          - {kind: v1/Service, name: argocd-notifications-controller-metrics}
          - {kind: v1/Service, name: argocd-redis}
          - {kind: v1/Service, name: argocd-repo-server}
          - {kind: v1/Service, name: argocd-server}
          - {kind: v1/Service, name: argocd-server-metrics}
  - repository: argoproj/argo-cd
    paths: [manifests/ha/install.yaml, manifests/ha/install-with-hydrator.yaml, manifests/ha/cluster-install]
    checked: [2.8.0, 2.14.0, 3.5.1]
    rules:
      - objects:
          - {crd: argoproj.io/Application, served: [v1alpha1]}
          - {crd: argoproj.io/ApplicationSet, served: [v1alpha1]}
          - {crd: argoproj.io/AppProject, served: [v1alpha1]}
          - {kind: v1/ServiceAccount, name: argocd-application-controller}
          - {kind: v1/ServiceAccount, name: argocd-applicationset-controller}
          - {kind: v1/ServiceAccount, name: argocd-dex-server}
          - {kind: v1/ServiceAccount, name: argocd-notifications-controller}
          - {kind: v1/ServiceAccount, name: argocd-redis-ha}
          - {kind: v1/ServiceAccount, name: argocd-redis-ha-haproxy}
          - {kind: v1/ServiceAccount, name: argocd-repo-server}
          - {kind: v1/ServiceAccount, name: argocd-server}
          - {kind: rbac.authorization.k8s.io/v1/ClusterRole, name: argocd-application-controller}
          - {kind: v1/Secret, name: argocd-notifications-secret}
          - {kind: v1/Secret, name: argocd-secret}
          - {kind: apps/v1/Deployment, name: argocd-applicationset-controller, image: quay.io/argoproj/argocd}
          - {kind: apps/v1/Deployment, name: argocd-dex-server, image: ghcr.io/dexidp/dex}
          - {kind: apps/v1/Deployment, name: argocd-notifications-controller, image: quay.io/argoproj/argocd}
          - {kind: apps/v1/Deployment, name: argocd-repo-server, image: quay.io/argoproj/argocd}
          - {kind: apps/v1/Deployment, name: argocd-server, image: quay.io/argoproj/argocd}
          - {kind: apps/v1/StatefulSet, name: argocd-application-controller, image: quay.io/argoproj/argocd}
      - since: 3.5.1
        objects: [{crd: argoproj.io/ApplicationSet, large: true}]
      - until: 2.8.0
        objects:
          - {kind: apps/v1/Deployment, name: argocd-redis-ha-haproxy, image: haproxy}
          - {kind: apps/v1/StatefulSet, name: argocd-redis-ha-server, image: redis}
      - since: 2.14.0
        objects:
          - {kind: apps/v1/Deployment, name: argocd-redis-ha-haproxy, image: public.ecr.aws/docker/library/haproxy}
          - {kind: apps/v1/StatefulSet, name: argocd-redis-ha-server, image: public.ecr.aws/docker/library/redis}
      - objects:
          - {kind: v1/ConfigMap, name: argocd-cm}
          - {kind: v1/ConfigMap, name: argocd-cmd-params-cm}
          - {kind: v1/ConfigMap, name: argocd-gpg-keys-cm}
          - {kind: v1/ConfigMap, name: argocd-notifications-cm}
          - {kind: v1/ConfigMap, name: argocd-rbac-cm}
          - {kind: v1/ConfigMap, name: argocd-redis-ha-configmap}
          - {kind: v1/ConfigMap, name: argocd-redis-ha-health-configmap}
          - {kind: v1/ConfigMap, name: argocd-ssh-known-hosts-cm}
          - {kind: v1/ConfigMap, name: argocd-tls-certs-cm}
          - {kind: v1/Service, name: argocd-applicationset-controller}
          - {kind: v1/Service, name: argocd-dex-server}
          - {kind: v1/Service, name: argocd-metrics}
          - {kind: v1/Service, name: argocd-notifications-controller-metrics}
          - {kind: v1/Service, name: argocd-redis-ha}
          - {kind: v1/Service, name: argocd-redis-ha-announce-0}
          - {kind: v1/Service, name: argocd-redis-ha-announce-1}
          - {kind: v1/Service, name: argocd-redis-ha-announce-2}
          - {kind: v1/Service, name: argocd-redis-ha-haproxy}
          - {kind: v1/Service, name: argocd-repo-server}
          - {kind: v1/Service, name: argocd-server}
          - {kind: v1/Service, name: argocd-server-metrics}
  - repository: argoproj/argo-cd
    paths: [manifests/core-install.yaml, manifests/core-install]
    checked: [2.8.0, 2.14.0, 3.5.1]
    rules:
      - objects:
          - {crd: argoproj.io/Application, served: [v1alpha1]}
          - {crd: argoproj.io/ApplicationSet, served: [v1alpha1]}
          - {crd: argoproj.io/AppProject, served: [v1alpha1]}
          - {kind: v1/ServiceAccount, name: argocd-application-controller}
          - {kind: v1/ServiceAccount, name: argocd-applicationset-controller}
          - {kind: v1/ServiceAccount, name: argocd-redis}
          - {kind: v1/ServiceAccount, name: argocd-repo-server}
          - {kind: rbac.authorization.k8s.io/v1/ClusterRole, name: argocd-application-controller}
          - {kind: v1/Secret, name: argocd-secret}
          - {kind: apps/v1/Deployment, name: argocd-applicationset-controller, image: quay.io/argoproj/argocd}
          - {kind: apps/v1/Deployment, name: argocd-repo-server, image: quay.io/argoproj/argocd}
          - {kind: apps/v1/StatefulSet, name: argocd-application-controller, image: quay.io/argoproj/argocd}
      - since: 3.5.1
        objects: [{crd: argoproj.io/ApplicationSet, large: true}]
      - until: 2.14.0
        objects:
          - {kind: apps/v1/Deployment, name: argocd-redis, image: redis}
      - since: 3.5.1
        objects:
          - {kind: apps/v1/Deployment, name: argocd-redis, image: public.ecr.aws/docker/library/redis}
      - objects:
          - {kind: v1/ConfigMap, name: argocd-cm}
          - {kind: v1/ConfigMap, name: argocd-cmd-params-cm}
          - {kind: v1/ConfigMap, name: argocd-gpg-keys-cm}
          - {kind: v1/ConfigMap, name: argocd-rbac-cm}
          - {kind: v1/ConfigMap, name: argocd-ssh-known-hosts-cm}
          - {kind: v1/ConfigMap, name: argocd-tls-certs-cm}
          - {kind: v1/Service, name: argocd-applicationset-controller}
          - {kind: v1/Service, name: argocd-metrics}
          - {kind: v1/Service, name: argocd-redis}
          - {kind: v1/Service, name: argocd-repo-server}
  - repository: argoproj/argo-cd
    paths: [manifests/namespace-install.yaml, manifests/namespace-install]
    checked: [2.8.0, 2.14.0, 3.5.1]
    rules:
      - objects:
          - {kind: v1/ServiceAccount, name: argocd-application-controller}
          - {kind: v1/ServiceAccount, name: argocd-applicationset-controller}
          - {kind: v1/ServiceAccount, name: argocd-dex-server}
          - {kind: v1/ServiceAccount, name: argocd-notifications-controller}
          - {kind: v1/ServiceAccount, name: argocd-redis}
          - {kind: v1/ServiceAccount, name: argocd-repo-server}
          - {kind: v1/ServiceAccount, name: argocd-server}
          - {kind: v1/Secret, name: argocd-notifications-secret}
          - {kind: v1/Secret, name: argocd-secret}
          - {kind: apps/v1/Deployment, name: argocd-applicationset-controller, image: quay.io/argoproj/argocd}
          - {kind: apps/v1/Deployment, name: argocd-dex-server, image: ghcr.io/dexidp/dex}
          - {kind: apps/v1/Deployment, name: argocd-notifications-controller, image: quay.io/argoproj/argocd}
          - {kind: apps/v1/Deployment, name: argocd-repo-server, image: quay.io/argoproj/argocd}
          - {kind: apps/v1/Deployment, name: argocd-server, image: quay.io/argoproj/argocd}
          - {kind: apps/v1/StatefulSet, name: argocd-application-controller, image: quay.io/argoproj/argocd}
      - until: 2.14.0
        objects:
          - {kind: apps/v1/Deployment, name: argocd-redis, image: redis}
      - since: 3.5.1
        objects:
          - {kind: apps/v1/Deployment, name: argocd-redis, image: public.ecr.aws/docker/library/redis}
      - objects:
          - {kind: v1/ConfigMap, name: argocd-cm}
          - {kind: v1/ConfigMap, name: argocd-cmd-params-cm}
          - {kind: v1/ConfigMap, name: argocd-gpg-keys-cm}
          - {kind: v1/ConfigMap, name: argocd-notifications-cm}
          - {kind: v1/ConfigMap, name: argocd-rbac-cm}
          - {kind: v1/ConfigMap, name: argocd-ssh-known-hosts-cm}
          - {kind: v1/ConfigMap, name: argocd-tls-certs-cm}
          - {kind: v1/Service, name: argocd-applicationset-controller}
          - {kind: v1/Service, name: argocd-dex-server}
          - {kind: v1/Service, name: argocd-metrics}
          - {kind: v1/Service, name: argocd-notifications-controller-metrics}
          - {kind: v1/Service, name: argocd-redis}
          - {kind: v1/Service, name: argocd-repo-server}
          - {kind: v1/Service, name: argocd-server}
          - {kind: v1/Service, name: argocd-server-metrics}
  - repository: argoproj/argo-cd
    paths: [manifests/crds]
    checked: [2.8.0, 2.14.0, 3.5.1]
    rules:
      - objects:
          - {crd: argoproj.io/Application, served: [v1alpha1]}
          - {crd: argoproj.io/ApplicationSet, served: [v1alpha1]}
          - {crd: argoproj.io/AppProject, served: [v1alpha1]}
      - since: 3.5.1
        objects: [{crd: argoproj.io/ApplicationSet, large: true}]
