# Derived with `wavegraph catalog learn` from the source of each checked release. The defaults that
# zzz_profile.yaml applies were taken as plain values, so profiles are not followed.
version: 1
charts:
  - name: gateway
    source: https://github.com/istio/istio (manifests/charts/gateway)
    checked: [1.30.3]
    onlyFrom: [istio]
    rules:
      - objects:
          - kind: apps/v1/Deployment
            name: "${name:-${@release}}"
            image: auto
            needs: ["PriorityClass/${priorityClassName}"]
            volumes: ["${volumes}"]
          - kind: v1/Service
            name: "${name:-${@release}}"
            spec: {type: "${service.type:-LoadBalancer}", loadBalancerClass: "${service.loadBalancerClass}"}
      - {unless: [serviceAccount.create=false], objects: [{kind: v1/ServiceAccount, name: "${serviceAccount.name:-${name:-${@release}}}"}]}
