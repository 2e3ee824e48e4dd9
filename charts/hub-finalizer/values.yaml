# Generated from the operator and settings.yaml by `npm run generate -w packages/charts`.

# The image is REGISTRY/REPOSITORY:TAG.
image:
  # Required. Where you pushed the image, such as registry.example.com/deckhands.
  registry: ""
  # Empty means the operator's name.
  repository: ""
  # Empty means the chart's appVersion. Quote one that looks like a number.
  tag: ""
  # Such as sha256:0123... It pins the image, whatever the tag says.
  digest: ""
  # Always, IfNotPresent or Never.
  pullPolicy: IfNotPresent

admissionPolicy:
  # Installs the ValidatingAdmissionPolicies that enforce `mode: Deny`. A cluster has one set.
  enabled: true

# Secrets in the release's namespace, such as [{name: my-registry}].
imagePullSecrets: []

# One leads, and the others stand by with warm caches.
replicas: 1

# Limits the operator, and its rights on namespaced kinds, to these. Empty means all.
watchNamespaces: []

# Reconciles only objects whose cluster.x-k8s.io/watch-filter label has this value.
watchFilter: ""

# debug, info, warn, error or silent.
logLevel: info

# More flags for the operator, such as [--concurrency=16].
extraArgs: []

# More entries for the container's env.
extraEnv: []

# More volumes for the pod, such as a CA bundle.
extraVolumes: []

# Where the container mounts them.
extraVolumeMounts: []

crds:
  # Installs and upgrades the CRDs. They stay after an uninstall.
  install: true
  # The names of CRDs to leave to whatever else installs them.
  skip: []

# Rights beyond those that the operator always has.
rbac:
  presets:
    # Lets it read everything that can name a Secret, ConfigMap, ServiceAccount, claim or class. The presets for those need it.
    users: false
    # With `users`, lets it keep Secrets. It can then read and change every Secret in the watched namespaces.
    secrets: false
    # With `users`, lets it keep ConfigMaps, ServiceAccounts and PersistentVolumeClaims.
    config: false
    # With `users`, lets it keep StorageClasses, IngressClasses and PriorityClasses.
    classes: false
    # Lets it keep Helm releases. It can then read every Secret in the watched namespaces, and change any admission policy's bindings.
    helm-releases: false
    # Lets it keep InternalHubComponents until ManagedClusterAddOns have gone.
    open-cluster-management: false
    # With that preset, lets it delete the three policy add-ons, and no others.
    open-cluster-management-delete: false
  # Role rules for more kinds. With watchNamespaces, they hold only there.
  extraRules: []
  # Rules that hold everywhere. With watchNamespaces, cluster-scoped kinds go here.
  extraClusterRules: []

serviceAccount:
  # Such as eks.amazonaws.com/role-arn.
  annotations: {}

# The container's resources. Memory grows with what is watched, so there is no limit.
resources:
  requests:
    cpu: 10m
    memory: 144Mi

# Annotations for the pods.
podAnnotations: {}

# Labels for the pods.
podLabels: {}

# The image runs as user 65532. It is not named here, so OpenShift can assign one.
podSecurityContext:
  runAsNonRoot: true
  seccompProfile:
    type: RuntimeDefault

# The container's security context.
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities:
    drop:
      - ALL

# The pods' PriorityClass.
priorityClassName: ""

# Labels that the pods' nodes must have.
nodeSelector:
  kubernetes.io/os: linux

# The pods' tolerations.
tolerations: []

# Empty means that replicas prefer different nodes.
affinity: {}

# One without a labelSelector gets that of the operator's pods.
topologySpreadConstraints: []

podDisruptionBudget:
  # With two or more replicas, lets a drain evict only one at a time.
  enabled: true

# The pods serve /metrics on port 8080, over plain HTTP.
metrics:
  service:
    # Adds a Service for that port.
    enabled: false
    # Annotations for the Service.
    annotations: {}
  serviceMonitor:
    # Adds a Prometheus Operator ServiceMonitor, and the Service.
    enabled: false
    # Labels by which your Prometheus selects it.
    labels: {}
    # How often to scrape.
    interval: 30s

alerts:
  # Adds a Prometheus Operator PrometheusRule.
  enabled: false
  # Labels by which your Prometheus selects it.
  labels: {}
  # The page that has an entry for each alert. Empty leaves out runbook_url.
  runbookUrl: docs/monitoring.md
  # Changes by alert name, such as {DeckhandsNoLeader: {for: 10m}}.
  overrides: {}

dashboard:
  # Adds a ConfigMap that holds a Grafana dashboard.
  enabled: false
  # Where Grafana looks for it. Empty means the release's namespace.
  namespace: ""
  # Labels by which your Grafana selects it.
  labels:
    grafana_dashboard: "1"
  # Annotations for the ConfigMap, such as {grafana_folder: Operators}.
  annotations: {}

networkPolicy:
  # Adds a NetworkPolicy that lets in nothing but scrapes.
  enabled: false
  # The peers that may scrape. The default is every pod, and empty means none.
  metricsFrom:
    - namespaceSelector: {}
  # Egress rules, which must allow the API server. Empty leaves egress open.
  egress: []
