import { jsonText } from '../formats.js';
import type { Trends } from './model.js';
import { findingText } from './words.js';

export function renderTrendJson({ since, now, series }: Trends, zone: string): string {
  // Every series has the same hours.
  const known = new Map<number, string>();
  const iso = (time: number) => known.get(time) ?? known.set(time, new Date(time).toISOString()).get(time);
  return jsonText({
    version: 1,
    since,
    until: now,
    series: series.map((trend) => ({
      name: trend.name,
      id: trend.id ?? null,
      kind: trend.kind,
      database: trend.database ?? null,
      unit: trend.unit,
      learning: trend.isLearning,
      stoppedAt: trend.stoppedAt === undefined ? null : iso(trend.stoppedAt),
      hours: trend.hours.map((hour) => ({ ...hour, hour: iso(hour.hour) })),
      findings: trend.findings.map((finding) => ({
        ...finding,
        since: iso(finding.since),
        message: findingText(finding, trend, zone),
      })),
    })),
  });
}
