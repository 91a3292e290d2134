import type { ComponentChildren } from 'preact';
import { useMemo } from 'preact/hooks';
import { type Glance, type Item, isInTrouble, stateOf } from '../model.js';
import { Icon } from './icon.js';
import { Gauge, plottedRatio, Sparkline, slaOf } from './plots.js';
import { amount, printable, ratioText, STATE_NAMES, type When } from './words.js';

export const COLUMNS = {
  status: 'Status',
  name: 'Name',
  ratio: 'Lag ÷ SLA',
  wall: 'Wall clock',
  data: 'Data lag',
  sla: 'SLA',
  trend: 'Trend',
  owner: 'Owner',
  since: 'Since',
};

interface Props {
  readonly item: Item;
  readonly glance?: Glance;
  readonly when: When;
  readonly isOpen: boolean;
  toggle(id: string): void;
}

/** Of hundreds of rows, a click or a key changes few. */
export function Row(props: Props) {
  return useMemo(() => <Cells {...props} />, [props.item, props.glance, props.when, props.isOpen]);
}

function Cells({ item, glance, when, isOpen, toggle }: Props) {
  const { id, kind, name, owner, since, message, silence } = item;
  const state = stateOf(item);
  const silent = item.isOverdue && `Last measured ${when(item.measuredAt)}, and should have been since.`;
  const cause = [silent, isInTrouble(item) && message].filter(Boolean).join(' ');
  return (
    <button type="button" class="row" aria-expanded={isOpen} onClick={() => toggle(id)}>
      <span class="status">
        <Icon state={state} />
        {STATE_NAMES[state]}
      </span>
      <span class="name">
        <bdi>{printable(name)}</bdi>
        {kind !== 'pipeline' && <span class="tag">{kind}</span>}
        {silence && <span class="tag">silenced</span>}
        {glance?.findings.map(({ kind, before, after }) => (
          <span key={kind} class="tag finding">
            {kind} {after > before ? 'up' : 'down'}
          </span>
        ))}
      </span>
      {kind === 'check' ? <span class="value">{printable(valueText(item))}</span> : <Lags item={item} />}
      <span class="trend">{glance && <Sparkline peaks={glance.peaks} sla={slaOf(item)} />}</span>
      <Cell column="owner">{owner && <bdi>{printable(owner)}</bdi>}</Cell>
      <Cell column="since">{since && state !== 'overdue' && when(since)}</Cell>
      {cause && !isOpen && <span class="cause">{printable(cause.replace(/\s+/g, ' '))}</span>}
    </button>
  );
}

export function valueText({ status, verdict, value, unit }: Item): string {
  return status === 'error' ? 'Could not be measured' : (verdict ?? amount(value, unit));
}

function Lags({ item }: { item: Item }) {
  const { kind, status, value, unit, details } = item;
  const sla = slaOf(item);
  const lags =
    kind === 'source'
      ? { data: value }
      : { wall: details.wallClockLagMinutes, data: details.ingestLagMinutes ?? details.eventLagMinutes };
  const ratio = plottedRatio(item);
  const instead = status === 'error' ? 'unknown' : value === null ? 'no data' : 'no SLA';
  return (
    <>
      <Cell column="ratio">
        {ratio !== null && <Gauge item={item} ratio={ratio} />}
        <b>{ratio !== null && Number.isFinite(ratio) ? ratioText(ratio) : instead}</b>
      </Cell>
      {(['wall', 'data'] as const).map((column) => {
        const lag = lags[column];
        const Tag = sla && Number(lag) > sla ? 'strong' : 'span';
        return (
          <Cell key={column} column={column}>
            {typeof lag === 'number' && <Tag>{amount(lag, unit)}</Tag>}
          </Cell>
        );
      })}
      <Cell column="sla">{sla !== undefined && amount(sla, unit)}</Cell>
    </>
  );
}

/** Its label is for phones and screen readers, which have no row of headings. */
function Cell({ column, children }: { column: keyof typeof COLUMNS; children: ComponentChildren }) {
  return (
    <span class={children ? column : `${column} blank`}>
      <span class="label">{COLUMNS[column]} </span>
      {children || '–'}
    </span>
  );
}
