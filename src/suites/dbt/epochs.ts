import { fault } from '../../core/diagnostic.js';
import { SECONDS_IN } from '../../core/duration.js';
import { andThen } from '../../metrics/measurement.js';
import type { Measurement, Reading } from '../../metrics/metric.js';

/** An epoch of seconds has nine digits from here on, and YYYYMMDD has eight. */
const EARLIEST = '1973-03-04';

/** A number such as 20261020120000 reads as a time centuries ahead, which would warn and never go stale. */
export function refusingOtherNumbers({ probes, finish }: Measurement, label: string): Measurement {
  return {
    probes,
    finish: (values, now) =>
      andThen(finish(values, now), (reading) => {
        if (couldBeEpoch(reading)) return reading;
        throw fault(
          'type',
          `${label} is a number, but not an epoch: it would mean ${reading.details?.latest}`,
          {
            hint: 'Convert it to a timestamp in your SQL.',
          },
        );
      }),
  };
}

function couldBeEpoch({ value, details }: Reading): boolean {
  if (value === null) return true;
  if (value.lt(-SECONDS_IN.day)) return String(details?.latestNotInFuture ?? '') >= EARLIEST;
  return String(details?.latest) >= EARLIEST;
}
