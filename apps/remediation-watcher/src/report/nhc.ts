import { truncate, Unavailable } from '@deckhands/kit';
import { keyText } from '@deckhands/kit/internal';
import { Webhooks, type Nhc } from '../observe/nhc.ts';
import { announce, reportNotReady, STANDING_DOWN, type CheckContext } from './conditions.ts';

/** Reports that NHC leads, or else what it has left behind. */
export function reportNhc(ctx: CheckContext, { leader, pretender }: Nhc): void {
  if (pretender) {
    const message = `The Lease ${keyText(pretender.metadata)} is ignored, since neither NHC's webhook nor its ClusterRoleBinding names that namespace. If NHC runs there, set --nhc-namespace`;
    announce(ctx, { type: 'Warning', reason: 'NhcLeaseIgnored', message, standing: true });
  }
  if (!leader) return reportWebhook(ctx);
  ctx.conditions.remove('LeftoverWebhook');
  const message = `NHC (${truncate(leader.holder ?? '', 300)}) holds the Lease ${keyText(leader.metadata)}`;
  reportNotReady(ctx, { reason: STANDING_DOWN, message });
  ctx.explain(`${message}, so what follows would happen only once it has stopped`);
  ctx.requeueAt(leader.expiresAt);
}

/** NHC's webhook refuses every edit to a check once NHC is not there to answer. */
function reportWebhook(ctx: CheckContext): void {
  const all = ctx.attempt(() => ctx.list(Webhooks));
  if (all instanceof Unavailable) {
    return ctx.conditions.set('LeftoverWebhook', 'Unknown', all.reason, all.message);
  }
  const names = all.filter(({ isNhc }) => isNhc).map(({ metadata }) => metadata.name);
  if (names.length === 0) return ctx.conditions.remove('LeftoverWebhook');
  const trouble = 'Without NHC, its webhook refuses every edit to a check, even a pause';
  const advice = `If NHC has gone for good, run: kubectl delete validatingwebhookconfiguration ${names.join(' ')}`;
  ctx.conditions.set('LeftoverWebhook', true, 'WebhookConfigurationFound', `${trouble}. ${advice}`);
  // An Event cannot be taken back when NHC returns, so it holds no command.
  const message = `${trouble}. See the condition LeftoverWebhook`;
  announce(ctx, { type: 'Warning', reason: 'LeftoverWebhook', message, standing: true });
}
