switches:
  - { group: batch, kind: CronJob, field: spec.suspended, value: true }
