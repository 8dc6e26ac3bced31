# From https://github.com/traefik/traefik-helm-chart, at the tags of the checked versions.
version: 1
manifests:
  - repository: traefik/traefik-helm-chart
    paths: [traefik/crds]
    crdFiles: [traefik/crds]
    checked: [27.0.2, 34.2.0, 41.3.0]
    rules:
      - objects:
          - {crd: traefik.io/IngressRoute, served: [v1alpha1]}
          - {crd: traefik.io/IngressRouteTCP, served: [v1alpha1]}
          - {crd: traefik.io/IngressRouteUDP, served: [v1alpha1]}
          - {crd: traefik.io/Middleware, served: [v1alpha1]}
          - {crd: traefik.io/MiddlewareTCP, served: [v1alpha1]}
          - {crd: traefik.io/ServersTransport, served: [v1alpha1]}
          - {crd: traefik.io/ServersTransportTCP, served: [v1alpha1]}
          - {crd: traefik.io/TLSOption, served: [v1alpha1]}
          - {crd: traefik.io/TLSStore, served: [v1alpha1]}
          - {crd: traefik.io/TraefikService, served: [v1alpha1]}
      - until: 27.0.2
        objects:
          - {crd: traefik.containo.us/IngressRoute, served: [v1alpha1]}
          - {crd: traefik.containo.us/IngressRouteTCP, served: [v1alpha1]}
          - {crd: traefik.containo.us/IngressRouteUDP, served: [v1alpha1]}
          - {crd: traefik.containo.us/Middleware, served: [v1alpha1]}
          - {crd: traefik.containo.us/MiddlewareTCP, served: [v1alpha1]}
          - {crd: traefik.containo.us/ServersTransport, served: [v1alpha1]}
          - {crd: traefik.containo.us/TLSOption, served: [v1alpha1]}
          - {crd: traefik.containo.us/TLSStore, served: [v1alpha1]}
          - {crd: traefik.containo.us/TraefikService, served: [v1alpha1]}
      - since: 34.2.0
        objects:
          - {crd: hub.traefik.io/AccessControlPolicy, served: [v1alpha1], scope: Cluster}
          - {crd: hub.traefik.io/AIService, served: [v1alpha1]}
          - {crd: hub.traefik.io/APIBundle, served: [v1alpha1]}
          - {crd: hub.traefik.io/APICatalogItem, served: [v1alpha1]}
          - {crd: hub.traefik.io/APIPlan, served: [v1alpha1]}
          - {crd: hub.traefik.io/APIPortal, served: [v1alpha1]}
          - {crd: hub.traefik.io/APIRateLimit, served: [v1alpha1]}
          - {crd: hub.traefik.io/API, served: [v1alpha1]}
          - {crd: hub.traefik.io/APIVersion, served: [v1alpha1]}
          - {crd: hub.traefik.io/ManagedSubscription, served: [v1alpha1]}
      - since: 34.2.0
        until: 34.2.0
        objects:
          - {crd: gateway.networking.k8s.io/GatewayClass, served: [v1, v1beta1], scope: Cluster}
          - {crd: gateway.networking.k8s.io/Gateway, served: [v1, v1beta1]}
          - {crd: gateway.networking.k8s.io/GRPCRoute, served: [v1]}
          - {crd: gateway.networking.k8s.io/HTTPRoute, served: [v1, v1beta1]}
          - {crd: gateway.networking.k8s.io/ReferenceGrant, served: [v1beta1]}
          - {crd: hub.traefik.io/APIAccess, served: [v1alpha1]}
      - since: 41.3.0
        objects:
          - {crd: hub.traefik.io/APIAuth, served: [v1alpha1]}
          - {crd: hub.traefik.io/APIPortalAuth, served: [v1alpha1]}
          - {crd: hub.traefik.io/ContentItem, served: [v1alpha1]}
          - {crd: hub.traefik.io/ManagedApplication, served: [v1alpha1]}
          - {crd: hub.traefik.io/Uplink, served: [v1alpha1]}
