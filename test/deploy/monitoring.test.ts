import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { run } from '../support/child.ts';
import { tempFile } from '../support/scratch.ts';
import { lacks } from '../support/servers.ts';
import { toolPath } from '../support/tools.ts';
import { alertRules, DEPLOY, dashboardQueries } from './files.ts';

const promtool = (...args) => run(toolPath('promtool'), args);
const vectorize = '{stage="vectorize",group="vectorize"}';
const trends = '{stage="trends",group="trends"}';

/** A sample a minute for half an hour, in promtool's notation. */
const HEALTHY = {
  [`termstream_ready${vectorize}`]: '1x30',
  'termstream_ready{stage="similarity",group="similarity"}': '1x30',
  'termstream_ready{stage="storylines",group="storylines"}': '1x30',
  'termstream_ready{stage="alerts",group="alerts"}': '1x30',
  [`termstream_ready${trends}`]: '1x30',
  [`termstream_documents_total${vectorize}`]: '0+6000x30',
  [`termstream_dead_letters_total${vectorize}`]: '0+1x30',
  [`termstream_restarts_total${vectorize}`]: '0x20 1x10',
  [`termstream_lag${vectorize}`]: '40x30',
  [`termstream_latency_seconds${vectorize}`]: '0.1x30',
  [`termstream_pruned_terms${vectorize}`]: '0x30',
  termstream_event_subscribers: '0x30',
  'termstream_http_requests_total{status="202"}': '0+600x30',
};

/** What has to change for each alert, and no other, to fire. */
const TROUBLE = {
  TermstreamStageMissing: { [`termstream_ready${trends}`]: '1x10' },
  TermstreamGatewayMissing: { termstream_event_subscribers: '0x10' },
  TermstreamWorkerNotReady: { [`termstream_ready${trends}`]: '1x10 0x20' },
  TermstreamStalled: {
    [`termstream_documents_total${vectorize}`]: '9x30',
    [`termstream_dead_letters_total${vectorize}`]: '0x30',
  },
  TermstreamFallingBehind: {
    [`termstream_lag${vectorize}`]: '0+900x30',
    [`termstream_latency_seconds${vectorize}`]: '90x30',
  },
  TermstreamDeadLetters: { [`termstream_documents_total${vectorize}`]: '0x30' },
  TermstreamTasksRestarting: { [`termstream_restarts_total${vectorize}`]: '0+5x30' },
  TermstreamVocabularyFull: { [`termstream_pruned_terms${vectorize}`]: '0x20 500x10' },
  TermstreamGatewayErrors: { 'termstream_http_requests_total{status="503"}': '0+100x30' },
};

function scenario(changes, alert) {
  return {
    interval: '1m',
    input_series: Object.entries({ ...HEALTHY, ...changes }).map(([series, values]) => ({ series, values })),
    promql_expr_test: [
      {
        expr: 'count by (alertname) (ALERTS{alertstate="firing"})',
        eval_time: '30m',
        exp_samples: alert ? [{ labels: `{alertname="${alert}"}`, value: 1 }] : [],
      },
    ],
  };
}

describe.skipIf(lacks('promtool'))('monitoring', () => {
  it('has a valid Prometheus configuration', async () => {
    const { stdout } = await promtool('check', 'config', join(DEPLOY, 'prometheus', 'prometheus.yml'));
    expect(stdout).toContain(`${alertRules().length} rules found`);
  });

  it('raises each alert for its trouble, and none for a healthy stream', async () => {
    expect(Object.keys(TROUBLE)).toEqual(alertRules().map(({ alert }) => alert));
    const tests = [scenario({}), ...Object.entries(TROUBLE).map(([alert, changes]) => scenario(changes, alert))];
    const file = tempFile(
      'tests.yml',
      JSON.stringify({ rule_files: [join(DEPLOY, 'prometheus', 'alerts.yml')], tests }),
    );
    expect((await promtool('test', 'rules', file)).stdout).toContain('SUCCESS');
  });

  it("has valid PromQL in each of the dashboard's panels", async () => {
    const rules = dashboardQueries().map((expr, index) => ({ record: `panel_${index}`, expr }));
    const file = tempFile('rules.yml', JSON.stringify({ groups: [{ name: 'panels', rules }] }));
    expect((await promtool('check', 'rules', file)).stdout).toContain(`${rules.length} rules found`);
  });
});
