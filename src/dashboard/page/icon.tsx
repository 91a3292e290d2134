import type { ShownStatus } from '../model.js';

const DISC = 'M8 .5a7.5 7.5 0 1 0 0 15a7.5 7.5 0 0 0 0-15z';

/** An outline and the sign on it. No two statuses differ by colour alone. */
const SHAPES: Record<ShownStatus, [string, string]> = {
  fail: ['M5 .5h6L15.5 5v6L11 15.5H5L.5 11V5z', 'M5.5 5.5l5 5m0-5l-5 5'],
  error: [
    'M2.5 1h11Q15 1 15 2.5v11q0 1.5-1.5 1.5h-11Q1 15 1 13.5v-11Q1 1 2.5 1z',
    'M6 6.2a2 2 0 1 1 3 1.6q-1 .5-1 1.4M8 12v.01',
  ],
  overdue: [DISC, 'M8 4.2V8l2.6 1.7'],
  warn: ['M8 .5l8 14.5H0z', 'M8 6v3.6m0 2.7v.01'],
  pass: [DISC, 'M4.8 8.3L7 10.5l4.2-4.7'],
  measured: [DISC, 'M5 8h6'],
};

export function Icon({ status }: { status: ShownStatus }) {
  const [outline, sign] = SHAPES[status];
  return (
    <svg class={`icon ${status}`} viewBox="0 0 16 16" aria-hidden="true">
      <path d={outline} />
      <path class="sign" d={sign} />
    </svg>
  );
}
