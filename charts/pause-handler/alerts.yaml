# Prometheus rules. The chart replaces $JOB with the name of the release's Service.
- alert: PauseIncomplete
  expr: >-
    group by (kind, namespace, name) (deckhands_pause_duration_seconds{job="$JOB"})
    unless on (kind, namespace, name) deckhands_condition{job="$JOB", type="Paused", status="True"}
  for: 5m
  labels: { severity: warning }
  annotations:
    summary: '{{ $labels.kind }} {{ $labels.name }} has a pause that is not complete.'
- alert: PauseTooLong
  expr: max by (kind, namespace, name, cause) (deckhands_pause_duration_seconds{job="$JOB", cause!="spec.windows"}) > 24 * 3600
  labels: { severity: warning }
  annotations:
    summary: '{{ $labels.kind }} {{ $labels.name }} has been paused by {{ $labels.cause }} for {{ $value | humanizeDuration }}.'
- alert: PausePolicyNotReady
  expr: max by (kind, namespace, name) (deckhands_condition{job="$JOB", type="Ready", status!="True"})
  for: 15m
  labels: { severity: warning }
  annotations:
    summary: '{{ $labels.kind }} {{ $labels.name }} is not ready, so a pause may miss targets.'
- alert: PauseHoldsOrphaned
  expr: max by (policy, kind) (deckhands_pause_orphaned_holds{job="$JOB"}) > 0
  for: 15m
  labels: { severity: warning }
  annotations:
    summary: '{{ $labels.policy }} has gone, and left {{ $value }} {{ $labels.kind }} paused. See pause-handler list.'
