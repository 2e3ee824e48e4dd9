# Generated from the operator and settings.yaml by `npm run generate -w packages/charts`.
flags:
  logLevel: --log-level
  watchNamespaces: --namespace
  watchFilter: --watch-filter
files:
  switches: --switches
aggregationLabel: deckhands.dev/aggregate-to-pause-handler
hasRelease: true
leaderElection:
  - apiGroups:
      - coordination.k8s.io
    resources:
      - leases
    verbs:
      - get
      - list
      - watch
      - create
      - update
rights:
  - rules:
      - apiGroups:
          - ""
        resources:
          - events
        verbs:
          - create
          - patch
      - apiGroups:
          - ""
        resources:
          - namespaces
        verbs:
          - get
          - list
          - watch
      - apiGroups:
          - apiextensions.k8s.io
        resources:
          - customresourcedefinitions
        verbs:
          - get
          - list
          - watch
      - apiGroups:
          - cluster.x-k8s.io
        resources:
          - clusters
        verbs:
          - get
          - list
          - watch
      - apiGroups:
          - deckhands.dev
        resources:
          - clusterpausepolicies
        verbs:
          - get
          - list
          - watch
          - patch
      - apiGroups:
          - deckhands.dev
        resources:
          - clusterpausepolicies/status
        verbs:
          - patch
      - apiGroups:
          - deckhands.dev
        resources:
          - pausepolicies
        verbs:
          - get
          - list
          - watch
          - patch
          - delete
      - apiGroups:
          - deckhands.dev
        resources:
          - pausepolicies/status
        verbs:
          - patch
limitedRights:
  - rules:
      - apiGroups:
          - ""
        resources:
          - namespaces
        verbs:
          - get
          - list
          - watch
      - apiGroups:
          - apiextensions.k8s.io
        resources:
          - customresourcedefinitions
        verbs:
          - get
          - list
          - watch
      - apiGroups:
          - deckhands.dev
        resources:
          - clusterpausepolicies
        verbs:
          - get
          - list
          - watch
          - patch
      - apiGroups:
          - deckhands.dev
        resources:
          - clusterpausepolicies/status
        verbs:
          - patch
  - namespace: default
    rules:
      - apiGroups:
          - ""
        resources:
          - events
        verbs:
          - create
          - patch
  - namespacesFrom: watchNamespaces
    rules:
      - apiGroups:
          - ""
        resources:
          - events
        verbs:
          - create
          - patch
      - apiGroups:
          - cluster.x-k8s.io
        resources:
          - clusters
        verbs:
          - get
          - list
          - watch
      - apiGroups:
          - deckhands.dev
        resources:
          - pausepolicies
        verbs:
          - get
          - list
          - watch
          - patch
          - delete
      - apiGroups:
          - deckhands.dev
        resources:
          - pausepolicies/status
        verbs:
          - patch
presets:
  argo-cd:
    - namespacesFrom: watchNamespaces
      rules:
        - apiGroups:
            - argoproj.io
          resources:
            - applications
          verbs:
            - get
            - list
            - watch
            - patch
        - apiGroups:
            - argoproj.io
          resources:
            - applicationsets
          verbs:
            - get
            - list
            - watch
  azure:
    - namespacesFrom: watchNamespaces
      rules:
        - apiGroups:
            - infrastructure.cluster.x-k8s.io
          resources:
            - azureclusters
            - azuremanagedcontrolplanes
            - azuremanagedmachinepools
          verbs:
            - get
            - list
            - watch
        - apiGroups:
            - resources.azure.com
          resources:
            - resourcegroups
          verbs:
            - get
            - list
            - watch
            - patch
        - apiGroups:
            - network.azure.com
          resources:
            - bastionhosts
            - natgateways
            - privateendpoints
            - virtualnetworks
            - virtualnetworkssubnets
          verbs:
            - get
            - list
            - watch
            - patch
        - apiGroups:
            - containerservice.azure.com
          resources:
            - fleetsmembers
            - managedclusters
            - managedclustersagentpools
          verbs:
            - get
            - list
            - watch
            - patch
        - apiGroups:
            - kubernetesconfiguration.azure.com
          resources:
            - extensions
          verbs:
            - get
            - list
            - watch
            - patch
  cluster-api:
    - namespacesFrom: watchNamespaces
      rules:
        - apiGroups:
            - cluster.x-k8s.io
          resources:
            - clusters
            - machinedeployments
            - machinehealthchecks
            - machinepools
            - machines
            - machinesets
          verbs:
            - get
            - list
            - watch
            - patch
  cronjob:
    - namespacesFrom: watchNamespaces
      rules:
        - apiGroups:
            - batch
          resources:
            - cronjobs
          verbs:
            - get
            - list
            - watch
            - patch
  flux:
    - namespacesFrom: watchNamespaces
      rules:
        - apiGroups:
            - kustomize.toolkit.fluxcd.io
          resources:
            - kustomizations
          verbs:
            - get
            - list
            - watch
            - patch
        - apiGroups:
            - helm.toolkit.fluxcd.io
          resources:
            - helmreleases
          verbs:
            - get
            - list
            - watch
            - patch
        - apiGroups:
            - source.toolkit.fluxcd.io
          resources:
            - buckets
            - gitrepositories
            - helmcharts
            - helmrepositories
            - ocirepositories
          verbs:
            - get
            - list
            - watch
            - patch
        - apiGroups:
            - image.toolkit.fluxcd.io
          resources:
            - imagerepositories
            - imageupdateautomations
          verbs:
            - get
            - list
            - watch
            - patch
  keda:
    - namespacesFrom: watchNamespaces
      rules:
        - apiGroups:
            - keda.sh
          resources:
            - scaledjobs
            - scaledobjects
          verbs:
            - get
            - list
            - watch
            - patch
        - apiGroups:
            - keda.sh
          resources:
            - scaledjobs/status
            - scaledobjects/status
          verbs:
            - patch
        - apiGroups:
            - autoscaling
          resources:
            - horizontalpodautoscalers
          verbs:
            - get
            - list
            - watch
  node-health-check:
    - rules:
        - apiGroups:
            - remediation.medik8s.io
          resources:
            - nodehealthchecks
          verbs:
            - get
            - list
            - watch
            - patch
