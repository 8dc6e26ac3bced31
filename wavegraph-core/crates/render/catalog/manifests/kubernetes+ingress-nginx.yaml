# From https://github.com/kubernetes/ingress-nginx, at the tags of the checked versions.
version: 1
manifests:
  - repository: kubernetes/ingress-nginx
    paths: [deploy/static/provider/cloud/deploy.yaml, deploy/static/provider/cloud]
    checked: [1.15.1]
    rules:
      - objects:
          - kind: v1/Namespace
            name: ingress-nginx
            labels: {app.kubernetes.io/instance: ingress-nginx, app.kubernetes.io/name: ingress-nginx}
          - {kind: v1/ServiceAccount, name: ingress-nginx, namespace: ingress-nginx}
          - {kind: v1/ServiceAccount, name: ingress-nginx-admission, namespace: ingress-nginx}
          - {kind: rbac.authorization.k8s.io/v1/ClusterRole, name: ingress-nginx}
          - {kind: v1/Service, name: ingress-nginx-controller, namespace: ingress-nginx, spec: {type: LoadBalancer}}
          - kind: v1/Service
            name: ingress-nginx-controller-admission
            namespace: ingress-nginx
            spec: {selector: {app.kubernetes.io/component: controller, app.kubernetes.io/instance: ingress-nginx, app.kubernetes.io/name: ingress-nginx}}
          - kind: apps/v1/Deployment
            name: ingress-nginx-controller
            namespace: ingress-nginx
            labels: {app.kubernetes.io/component: controller, app.kubernetes.io/instance: ingress-nginx, app.kubernetes.io/name: ingress-nginx}
            image: registry.k8s.io/ingress-nginx/controller
          - {kind: batch/v1/Job, name: ingress-nginx-admission-create, namespace: ingress-nginx}
          - {kind: batch/v1/Job, name: ingress-nginx-admission-patch, namespace: ingress-nginx}
          - {kind: networking.k8s.io/v1/IngressClass, name: nginx}
          - kind: admissionregistration.k8s.io/v1/ValidatingWebhookConfiguration
            name: ingress-nginx-admission
            webhooks:
              - failurePolicy: Fail
                clientConfig: {service: {name: ingress-nginx-controller-admission, namespace: ingress-nginx}}
                rules: [{operations: [CREATE, UPDATE], apiGroups: [networking.k8s.io], resources: [ingresses]}]
  - repository: kubernetes/ingress-nginx
    paths: [deploy/static/provider/baremetal/deploy.yaml, deploy/static/provider/baremetal]
    checked: [1.15.1]
    rules:
      - objects:
          - kind: v1/Namespace
            name: ingress-nginx
            labels: {app.kubernetes.io/instance: ingress-nginx, app.kubernetes.io/name: ingress-nginx}
          - {kind: v1/ServiceAccount, name: ingress-nginx, namespace: ingress-nginx}
          - {kind: v1/ServiceAccount, name: ingress-nginx-admission, namespace: ingress-nginx}
          - {kind: rbac.authorization.k8s.io/v1/ClusterRole, name: ingress-nginx}
          - kind: v1/Service
            name: ingress-nginx-controller-admission
            namespace: ingress-nginx
            spec: {selector: {app.kubernetes.io/component: controller, app.kubernetes.io/instance: ingress-nginx, app.kubernetes.io/name: ingress-nginx}}
          - kind: apps/v1/Deployment
            name: ingress-nginx-controller
            namespace: ingress-nginx
            labels: {app.kubernetes.io/component: controller, app.kubernetes.io/instance: ingress-nginx, app.kubernetes.io/name: ingress-nginx}
            image: registry.k8s.io/ingress-nginx/controller
          - {kind: batch/v1/Job, name: ingress-nginx-admission-create, namespace: ingress-nginx}
          - {kind: batch/v1/Job, name: ingress-nginx-admission-patch, namespace: ingress-nginx}
          - {kind: networking.k8s.io/v1/IngressClass, name: nginx}
          - kind: admissionregistration.k8s.io/v1/ValidatingWebhookConfiguration
            name: ingress-nginx-admission
            webhooks:
              - failurePolicy: Fail
                clientConfig: {service: {name: ingress-nginx-controller-admission, namespace: ingress-nginx}}
                rules: [{operations: [CREATE, UPDATE], apiGroups: [networking.k8s.io], resources: [ingresses]}]
