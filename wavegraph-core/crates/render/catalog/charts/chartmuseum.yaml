# Derived with `wavegraph catalog learn` from the source of each checked release.
version: 1
charts:
  - name: chartmuseum
    source: https://github.com/chartmuseum/charts (src/chartmuseum)
    checked: [3.10.4]
    rules:
      - objects:
          - kind: apps/v1/Deployment
            name: "${@fullname}"
            image: ghcr.io/helm/chartmuseum
            needs: ["PriorityClass/${priorityClassName}"]
            volumes: ["${deployment.extraVolumes}"]
      - {unless: [env.existingSecret], objects: [{kind: v1/Secret, name: "${@fullname}"}]}
      - {when: [gcp.secret.enabled], objects: [{kind: apps/v1/Deployment, name: "${@fullname}", needs: ["Secret/./${gcp.secret.name}"]}]}
      - when: [ingress.enabled]
        objects:
          - kind: networking.k8s.io/v1/Ingress
            name: "${@fullname}"
            annotations: ["${ingress.annotations}"]
            spec: {ingressClassName: "${ingress.ingressClassName}"}
      - when: [oracle.secret.enabled]
        objects: [{kind: apps/v1/Deployment, name: "${@fullname}", needs: ["Secret/./${oracle.secret.name}"]}]
      - when: [persistence.enabled]
        objects: [{kind: apps/v1/Deployment, name: "${@fullname}", needs: ["PersistentVolumeClaim/./${persistence.existingClaim}"]}]
      - when: [persistence.enabled]
        unless: [persistence.existingClaim]
        objects: [{kind: v1/PersistentVolumeClaim, name: "${@fullname}", spec: {storageClassName: "${persistence.storageClass}"}}]
      - {when: [serviceAccount.create], objects: [{kind: v1/ServiceAccount, name: "${serviceAccount.name:-${@fullname}}"}]}
      - when: [serviceMonitor.enabled]
        omittedWithout: monitoring.coreos.com/ServiceMonitor
        objects: [{kind: monitoring.coreos.com/v1/ServiceMonitor, name: "${@fullname}", namespace: "${serviceMonitor.namespace}"}]
