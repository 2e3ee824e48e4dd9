/** The advice for a missing right. */
export function ruleToAdd(group: string, resource: string, verbs: readonly string[]): string {
  const rule = `{apiGroups: ["${group}"], resources: ["${resource}"], verbs: [${verbs.join(', ')}]}`;
  return `Add the rule ${rule} to its role, which in a Deckhands chart is rbac.extraRules`;
}
