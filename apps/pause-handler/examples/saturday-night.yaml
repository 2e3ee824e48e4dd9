# Suspends production's CronJobs and Flux Kustomizations every Saturday night.
apiVersion: deckhands.dev/v1alpha1
kind: ClusterPausePolicy
metadata: { name: saturday-night }
spec:
  reason: Weekly database maintenance
  windows:
    - { schedule: '0 22 * * SAT', duration: 8h, timeZone: Europe/Berlin }
  namespaces: [production]
  targets:
    - { apiVersion: batch/v1, kind: CronJob, selector: {} }
    - { apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, selector: {} }
