# The kinds of github.com/elastic/cloud-on-k8s that Argo CD has a health check for.
version: 1
kinds:
  - group: "*.k8s.elastic.co"
    kinds: [Beat, Elasticsearch, Logstash]
    rules: [{ifAwaited: true, uses: [Controller/eck-operator]}]
