# Controllers whose kinds hold an Argo CD wave. The images are those of each project's chart.
version: 1
workloads:
  - {controller: eck-operator, images: [eck/eck-operator]}
  - {controller: envoy-gateway, images: [envoyproxy/gateway]}
  - {controller: grafana-operator, images: [grafana-operator]}
  - {controller: istiod, images: [istio/pilot, istio-release/pilot, istio-testing/pilot, release/pilot, testing/pilot]}
  - {controller: mariadb-operator, images: [mariadb-operator/mariadb-operator]}
  - {controller: traefik, images: [traefik]}
  - {controller: victoria-metrics-operator, images: [victoriametrics/operator]}
