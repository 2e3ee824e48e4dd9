import { underway } from '../fault.ts';
import { general } from '../general/index.ts';
import { textAt } from '../subject.ts';
import { all, first, forEachOfSome, needs, type Family, type Rule } from '../vocabulary.ts';

/** An environment has settled once the commit that is proposed for it is the active one. */
const promoted: Rule = (it) => {
  const active = it.text('status.active.dry.sha');
  if (active !== undefined && active === it.text('status.proposed.dry.sha')) return [];
  return underway('Promoting', 'a proposed commit is not active yet');
};

const everywhere: Rule = (it) => {
  const commits = new Set(
    it
      .list('status.environments')
      .map((environment) => textAt(environment, 'active', 'dry', 'sha')),
  );
  return commits.size > 1 ? underway('Promoting', 'its environments are at different commits') : [];
};

/** GitOps Promoter. Ready says only that it was reconciled. */
export const gitOpsPromoter: Family = {
  groups: ['promoter.argoproj.io'],
  kinds: {
    ChangeTransferPolicy: all(needs('Ready'), promoted),
    PromotionStrategy: all(needs('Ready'), forEachOfSome('environments', promoted), everywhere),
    // Its phase is what it has been asked to publish.
    CommitStatus: needs('Ready'),
  },
  otherwise: first(needs('Ready'), general),
};
