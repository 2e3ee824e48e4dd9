/** What an unhealthy node can wait for, as metrics, records and `plan` name it. */
export type WaitReason =
  | 'Disabled'
  | 'Paused'
  | 'SafetyCheckUnanswered'
  | 'Upgrading'
  | 'TooFewHealthy'
  | 'StormCooldown'
  | 'Excluded'
  | 'LeaseHeld'
  | 'OtherRemediation'
  | 'MaxInFlight'
  | 'ControlPlaneTurn'
  | 'Retrying'
  | 'ObserveOnly'
  | 'NoTemplateLeft'
  | 'NotReplaced';
