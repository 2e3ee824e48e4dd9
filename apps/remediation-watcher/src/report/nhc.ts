import { truncate, Unavailable } from '@deckhands/kit';
import { keyText } from '@deckhands/kit/internal';
import type { NhcLeader } from '../observe/leases.ts';
import { Webhooks } from '../observe/views.ts';
import { announce, reportNotReady, STANDING_DOWN, type CheckContext } from './conditions.ts';

/** Reports that NHC leads, or else what it has left behind. */
export function reportNhc(ctx: CheckContext, leader: NhcLeader | undefined): void {
  if (!leader) return reportWebhook(ctx);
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
  const message = `Without NHC, its webhook refuses every edit to a check, even a pause. Run: kubectl delete validatingwebhookconfiguration ${names.join(' ')}`;
  ctx.conditions.set('LeftoverWebhook', true, 'WebhookConfigurationFound', message);
  announce(ctx, { type: 'Warning', reason: 'LeftoverWebhook', message, standing: true });
}
