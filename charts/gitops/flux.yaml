# Installs pause-handler from your copy of this repository. For another operator, change its name
# and the values.
apiVersion: source.toolkit.fluxcd.io/v1
kind: GitRepository
metadata:
  name: deckhands
  namespace: flux-system
spec:
  interval: 1h
  url: https://git.example.com/platform/deckhands.git
  ref: { branch: main }
  # Flux needs only the charts.
  ignore: |
    /*
    !/charts
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: pause-handler
  namespace: flux-system
spec:
  interval: 10m
  releaseName: pause-handler
  targetNamespace: deckhands
  storageNamespace: deckhands
  install: { createNamespace: true }
  chart:
    spec:
      chart: ./charts/pause-handler
      # Every commit is an upgrade, which restarts the operator only if its pod has changed.
      # With ChartVersion, Flux upgrades only when the chart's version does.
      reconcileStrategy: Revision
      sourceRef: { kind: GitRepository, name: deckhands }
  values:
    image: { registry: registry.example.com/deckhands }
    rbac:
      presets: { flux: true }
