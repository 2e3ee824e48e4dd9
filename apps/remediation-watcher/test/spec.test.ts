import { readdirSync } from 'node:fs';
import { render } from '@deckhands/charts/vitest';
import { waitFor } from '@deckhands/testkit';
import { describe, expect, test } from 'vitest';
import { BROKEN_RULE } from '../src/api/check.ts';
import { MAX_IN_FLIGHT } from '../src/api/names.ts';
import { FENCE, METAL3, REPLACE, SNR } from './crds.ts';
import { CONTROL_PLANE_NODE, newPool, steps, waitingEntry } from './pool.ts';
import {
  client,
  installCheckCrd,
  objectsIn,
  pathOf,
  startOperator,
  useOperator,
  withEachCrd,
} from './rig.ts';

const template = (name, kind = 'FenceTemplate') => ({ ...FENCE, kind, name, namespace: 'default' });
const twoSteps = (second) => {
  const spec = steps(template('x'), template('y'));
  Object.assign(spec.escalatingRemediations[1], second);
  return spec;
};
const deletion = template('x', 'MachineDeletionRemediationTemplate');
const byMaximum = { minHealthy: undefined, maxUnhealthy: 1 };

const BROKEN = [
  ['no threshold', { minHealthy: undefined }, BROKEN_RULE.threshold],
  ['both thresholds', { maxUnhealthy: 1 }, BROKEN_RULE.threshold],
  ['a negative threshold', { minHealthy: -1 }, 'spec.minHealthy'],
  ['no template', { remediationTemplate: undefined }, BROKEN_RULE.templates],
  [
    'a template and steps',
    { ...twoSteps(), remediationTemplate: template('z') },
    BROKEN_RULE.templates,
  ],
  ['a template without a name', { remediationTemplate: FENCE }, 'remediationTemplate.name'],
  [
    'maxUnhealthy and deletion',
    { ...byMaximum, remediationTemplate: deletion },
    BROKEN_RULE.deletion,
  ],
  ['maxUnhealthy and a deleting step', { ...byMaximum, ...steps(deletion) }, BROKEN_RULE.deletion],
  ['one order twice', twoSteps({ order: 0 }), BROKEN_RULE.order],
  ['one template twice', twoSteps({ remediationTemplate: template('x') }), BROKEN_RULE.repeat],
  ['a short timeout', twoSteps({ timeout: '59s' }), BROKEN_RULE.timeout],
  [
    'an unknown operator',
    { selector: { matchExpressions: [{ key: 'a', operator: 'Is' }] } },
    'operator',
  ],
  ['a bad label key', { selector: { matchLabels: { 'a b': 'c' } } }, 'not a valid label key'],
  [
    '__proto__ as a key',
    { selector: { matchLabels: { ['__proto__']: 'c' } } },
    'not a valid label key',
  ],
  [
    'In without values',
    { selector: { matchExpressions: [{ key: 'a', operator: 'In' }] } },
    /needs? values/,
  ],
];

const expectDisabled = async (pool, reason, message) => {
  await pool.expect.poll(pool.check).toHaveCondition('Disabled', {
    status: true,
    reason,
    message: pool.expect.stringMatching(message),
  });
  pool.expect((await pool.status()).phase).toBe('Disabled');
  pool.expect(await pool.check()).toHaveCondition('Ready', { status: false, reason });
  await pool.expectEvent('Disabled', reason);
};

withEachCrd((which) => {
  useOperator();

  describe.concurrent('a spec', () => {
    const expectTurnedAway = async (pool, spec, message) => {
      const creating = pool.create(pool.manifest(spec));
      if (which === 'our') return pool.expect(creating).rejects.toThrow(message);
      await creating;
      await expectDisabled(pool, 'InvalidSpec', message);
    };

    test.for(BROKEN)(
      `with %s is ${which === 'our' ? 'refused' : 'disabled'}`,
      async ([, spec, message], t) => {
        await expectTurnedAway(await newPool(t), spec, message);
      },
    );

    test('with over 100% is refused', async (t) => {
      const pool = await newPool(t);
      await t
        .expect(pool.create(pool.manifest({ minHealthy: '101%' })))
        .rejects.toThrow('minHealthy');
    });

    test('gets default conditions, may quote a number, and takes a partial status', async (t) => {
      const pool = await newPool(t);
      const { spec } = await pool.watch({ minHealthy: '1' });
      t.expect(spec.unhealthyConditions).toEqual([
        { type: 'Ready', status: 'False', duration: '300s' },
        { type: 'Ready', status: 'Unknown', duration: '300s' },
      ]);
      await pool.edit(
        { status: { inFlightRemediations: { a: '2025-01-01T00:00:00Z' } } },
        { subresource: 'status' },
      );
      await t.expect.poll(pool.status).not.toHaveProperty('inFlightRemediations');
      await pool.fail('a');
      await pool.expectRemediated('a');
    });

    test('with a bad max-in-flight starts nothing, and still looks after what is running', async (t) => {
      const pool = await newPool(t);
      await pool.watch();
      await pool.fail('a');
      await pool.expectRemediated('a');
      await pool.edit({ metadata: { annotations: { [MAX_IN_FLIGHT]: 'two' } } });
      await expectDisabled(pool, 'InvalidSpec', MAX_IN_FLIGHT);
      await client.delete(await pool.lease('a'));
      await t.expect.poll(() => pool.lease('a')).toBeDefined();
      await pool.fail('b');
      await pool.expectEvent('RemediationSkipped', 'the check is disabled');
      await pool.recover('a');
      await pool.expectRemediated();
    });

    test('in examples/ is valid', async (t) => {
      const files = readdirSync(pathOf('examples')).filter((file) => file.endsWith('.yaml'));
      const checks = files.flatMap((file) => objectsIn(`examples/${file}`));
      t.expect(checks).not.toEqual([]);
      for (const check of checks) {
        t.expect((await client.create(check, { dryRun: true })).spec).toMatchObject(check.spec);
      }
    });
  });

  describe.concurrent('a template', () => {
    const notFound = 'RemediationTemplateNotFound';
    const invalid = 'RemediationTemplateInvalid';
    const flaws = [
      [
        'of an unknown kind',
        notFound,
        'not installed',
        (pool) => ({ ...pool.reboot, kind: 'NoSuchTemplate' }),
      ],
      [
        "of one of Kubernetes' own kinds",
        invalid,
        "not a remediator's",
        (pool) => ({ ...pool.reboot, apiVersion: 'v1', kind: 'PodTemplate' }),
      ],
      [
        'with no namespace',
        invalid,
        'needs a namespace',
        (pool) => ({ ...pool.reboot, namespace: undefined }),
      ],
      ['that does not exist', notFound, 'does not exist', () => template('x')],
      [
        'without a body',
        invalid,
        'spec.template',
        (pool) => pool.template(FENCE, 'x', { spec: {} }),
      ],
      [
        'for Metal3 elsewhere',
        invalid,
        'openshift-machine-api',
        (pool) => pool.template(METAL3, 'x', { generatesNames: true }),
      ],
    ];
    const expectDisabledBy = async (pool, spec, reason, message) => {
      await pool.fail('a');
      await pool.create(pool.manifest(spec));
      await expectDisabled(pool, reason, message);
      pool.expect(await pool.remediated()).toEqual([]);
    };

    test.for(flaws)('%s disables its check', async ([, reason, message, make], t) => {
      const pool = await newPool(t);
      await expectDisabledBy(pool, { remediationTemplate: await make(pool) }, reason, message);
    });

    test.for(flaws)(
      '%s disables its check from a later step',
      async ([, reason, message, make], t) => {
        const pool = await newPool(t);
        await expectDisabledBy(pool, steps(pool.reboot, await make(pool)), reason, message);
      },
    );

    test('that is named wrongly holds back no other check, even on the control plane', async (t) => {
      const pool = await newPool(t);
      const mistakes = [
        { apiVersion: 'v1', kind: 'NodeTemplate' },
        { apiVersion: 'v1', kind: 'SecretTemplate' },
        { apiVersion: SNR.apiVersion.replace('alpha1', '') },
      ];
      for (const [index, mistake] of mistakes.entries()) {
        const name = pool.node(`mistake-${index}`);
        const remediationTemplate = { ...pool.reboot, ...mistake };
        await pool.create(pool.manifest({ remediationTemplate }, { name }));
        await pool.expectEvent('Disabled', /RemediationTemplate(Invalid|NotFound)/, name);
      }
      await pool.watch();
      await pool.addNode('d', 'False', CONTROL_PLANE_NODE);
      await pool.expectRemediated('d');
    });

    test('may hold fields that its remediation does not know', async (t) => {
      const pool = await newPool(t);
      const spec = { template: { spec: { remediationStrategy: 'Automatic', retired: true } } };
      await pool.watch({ remediationTemplate: await pool.template(REPLACE, 'new', { spec }) });
      await pool.fail('a');
      await pool.expectRemediated('a');
      t.expect((await pool.objects())[0].spec).toEqual({ remediationStrategy: 'Automatic' });
    });

    test('whose integer would be rounded starts nothing, and the check names the field', async (t) => {
      const pool = await newPool(t);
      const spec = { template: { spec: { port: 9007199254740993n } } };
      await pool.watch({ remediationTemplate: await pool.template(FENCE, 'ipmi', { spec }) });
      await pool.fail('a');
      await t.expect
        .poll(pool.check)
        .toHaveCondition('Ready', { status: false, reason: 'ActionFailed', message: /spec\.port/ });
      t.expect(await pool.remediated()).toEqual([]);
    });

    test('must support multiple templates to share its kind', async (t) => {
      const pool = await newPool(t);
      const spec = steps(pool.reboot, await pool.template(SNR, 'x'));
      await expectDisabledBy(pool, spec, invalid, 'multiple templates');
    });

    test('that is deleted disables its check, but not the clean-up, until it is back', async (t) => {
      const pool = await newPool(t);
      await pool.watch();
      await pool.fail('a');
      await pool.expectRemediated('a');
      await client.delete({ ...pool.reboot, metadata: pool.reboot });
      await expectDisabled(pool, notFound, 'does not exist');
      await Promise.all([pool.recover('a'), pool.fail('b')]);
      await pool.expectRemediated();
      await pool.template(SNR, 'reboot');
      await pool.expectRemediated('b');
      await t.expect
        .poll(pool.check)
        .toHaveCondition('Disabled', { status: false, reason: 'NodeHealthCheckEnabled' });
    });
  });

  test('the admission policy protects a check while it is remediating, and only then', async (t) => {
    const pool = await newPool(t);
    const check = await pool.watch({ pauseRequests: ['wait'] });
    await pool.fail('a');
    await pool.expectEvent('RemediationSkipped', 'paused');
    await pool.edit({ spec: { pauseRequests: null } });
    await expect.poll(pool.status).toMatchObject({ phase: 'Remediating' });

    const dryRun = { dryRun: true };
    const attempts = {
      deleted: () => client.delete(check, dryRun),
      selector: () => pool.edit({ spec: { selector: { matchLabels: { more: 'x' } } } }, dryRun),
      templates: () => pool.edit({ spec: { remediationTemplate: { name: 'other' } } }, dryRun),
      'templates cannot': () =>
        pool.edit({ spec: { ...twoSteps(), remediationTemplate: null } }, dryRun),
    };
    const policy = await Promise.all(
      (await render('remediation-watcher'))
        .filter(({ kind }) => kind.includes('AdmissionPolicy'))
        .map((each) => client.create(each)),
    );
    try {
      await waitFor('the policy', () =>
        attempts.deleted().then(
          () => false,
          () => true,
        ),
      );
      for (const [word, attempt] of Object.entries(attempts))
        await expect(attempt()).rejects.toThrow(word);
      await pool.edit({ spec: { pauseRequests: ['allowed'], minHealthy: 2 } });

      await pool.fail('b');
      await pool.recover('a');
      await expect
        .poll(async () => (await pool.status()).unhealthyNodes)
        .toEqual([waitingEntry(pool.node('b'), which)]);
      for (const attempt of Object.values(attempts)) await expect(attempt()).resolves.toBeDefined();

      await pool.edit({ spec: { pauseRequests: null } });
      await expect.poll(pool.status).toMatchObject({ phase: 'Remediating' });
    } finally {
      for (const each of policy) await client.delete(each);
    }
    // The API server enforces a deleted policy a little longer, which would fail the next clean-up.
    await waitFor('the end of the policy', () => attempts.deleted().then(Boolean, () => false));
  });
});

test("a status is written to an older NHC's CRD, less the fields that it lacks", async (t) => {
  await installCheckCrd('our');
  await installCheckCrd("an older NHC's");
  t.onTestFinished(() => installCheckCrd('our'));
  t.onTestFinished((await startOperator()).stop);
  const pool = await newPool(t);
  await pool.watch();
  await pool.fail('a');
  await expect.poll(pool.status).toMatchObject({ phase: 'Remediating' });
  expect((await pool.status()).unhealthyNodes[0].remediations[0]).not.toHaveProperty(
    'templateName',
  );
});

describe('an empty selector', () => {
  useOperator();

  test.for([{}, undefined])(
    '%j is refused, but a stored one matches every node and stays editable',
    async (selector, t) => {
      const pool = await newPool(t);
      await installCheckCrd("NHC's");
      await pool.watch({ selector });
      await installCheckCrd('our');
      await expect(pool.create(pool.manifest({ selector }, { name: 'new' }))).rejects.toThrow(
        'selector must not be empty',
      );
      await pool.edit({ spec: { pauseRequests: ['still editable'] } });
      await pool.addNode('d', 'True', { pool: 'other' });
      await expect.poll(pool.status).toMatchObject({ phase: 'Paused', observedNodes: 4 });
    },
  );
});
