# Installs status-aggregator from your copy of this repository. For another operator, change its
# name and the values.
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: status-aggregator
  namespace: argocd
  finalizers: [resources-finalizer.argocd.argoproj.io]
spec:
  project: default
  source:
    repoURL: https://git.example.com/platform/deckhands.git
    targetRevision: main
    path: charts/status-aggregator
    helm:
      valuesObject:
        image: { registry: registry.example.com/deckhands }
        # Argo CD cannot see who owns a CRD. Name here any that something else does, as NHC does.
        crds: { skip: [] }
        rbac:
          presets: { workloads: true }
  destination:
    server: https://kubernetes.default.svc
    namespace: deckhands
  # Kubernetes fills in the aggregated ClusterRole's rules.
  ignoreDifferences:
    - group: rbac.authorization.k8s.io
      kind: ClusterRole
      name: status-aggregator-aggregated
      jsonPointers: [/rules]
  syncPolicy:
    automated: { prune: true, selfHeal: true }
    syncOptions: [CreateNamespace=true, ServerSideApply=true]
