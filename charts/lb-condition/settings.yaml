# What this chart adds to ../common/settings.yaml.
requests: { cpu: 30m, memory: 144Mi }
runbookUrl: docs/monitoring.md
values:
  identitySecretsNamespace:
    description: Where static identities' Secrets are, usually capa-system. Empty reads no Secret.
    type: string
    pattern: '^([a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?)?$'
    default: ''
flags:
  identitySecretsNamespace: --identity-secrets-namespace
