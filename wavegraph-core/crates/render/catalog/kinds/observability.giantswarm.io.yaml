# From github.com/giantswarm/silence-operator (silence-operator 0.21.0).
version: 1
kinds:
  - {group: observability.giantswarm.io, scope: Namespaced, kinds: [Silence]}
