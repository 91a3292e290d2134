import type { ComponentChildren } from 'preact';
import { useMemo } from 'preact/hooks';
import { type Item, isInTrouble, shownStatusOf, type TrendSummary } from '../model.js';
import { Icon } from './icon.js';
import { plottedRatio, RatioBar, Sparkline, slaOf } from './plots.js';
import { printable, quantityText, ratioText, STATUS_NAMES, type TimeFormat } from './words.js';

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
  readonly trend?: TrendSummary;
  readonly formatTime: TimeFormat;
  readonly isOpen: boolean;
  toggle(id: string): void;
}

/** Rows are memoized: of hundreds, a click or a key changes few. */
export function Row(props: Props) {
  return useMemo(() => <Cells {...props} />, [props.item, props.trend, props.formatTime, props.isOpen]);
}

function Cells({ item, trend, formatTime, isOpen, toggle }: Props) {
  const { id, kind, name, owner, since, message, silence } = item;
  const status = shownStatusOf(item);
  const overdue =
    item.isOverdue && `Last measured ${formatTime(item.measuredAt)}, and should have been since.`;
  const cause = [overdue, isInTrouble(item) && message].filter(Boolean).join(' ');
  return (
    <button type="button" class="row" aria-expanded={isOpen} onClick={() => toggle(id)}>
      <span class="status">
        <Icon status={status} />
        {STATUS_NAMES[status]}
      </span>
      <span class="name">
        <bdi>{printable(name)}</bdi>
        {kind !== 'pipeline' && <span class="tag">{kind}</span>}
        {silence && <span class="tag">silenced</span>}
        {trend?.findings.map(({ kind, before, after }) => (
          <span key={kind} class="tag finding">
            {kind} {after > before ? 'up' : 'down'}
          </span>
        ))}
      </span>
      {kind === 'check' ? <span class="value">{printable(valueText(item))}</span> : <Lags item={item} />}
      <span class="trend">{trend && <Sparkline peaks={trend.peaks} sla={slaOf(item)} />}</span>
      <Cell column="owner">{owner && <bdi>{printable(owner)}</bdi>}</Cell>
      <Cell column="since">{since && status !== 'overdue' && formatTime(since)}</Cell>
      {cause && !isOpen && <span class="cause">{printable(cause.replace(/\s+/g, ' '))}</span>}
    </button>
  );
}

export function valueText({ status, verdict, value, unit }: Item): string {
  return status === 'error' ? 'Could not be measured' : (verdict ?? quantityText(value, unit));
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
        {ratio !== null && <RatioBar item={item} ratio={ratio} />}
        <b>{ratio !== null && Number.isFinite(ratio) ? ratioText(ratio) : instead}</b>
      </Cell>
      {(['wall', 'data'] as const).map((column) => {
        const lag = lags[column];
        const Tag = sla && Number(lag) > sla ? 'strong' : 'span';
        return (
          <Cell key={column} column={column}>
            {typeof lag === 'number' && <Tag>{quantityText(lag, unit)}</Tag>}
          </Cell>
        );
      })}
      <Cell column="sla">{sla !== undefined && quantityText(sla, unit)}</Cell>
    </>
  );
}

/** A cell's label is for phones and screen readers, which have no row of headings. */
function Cell({ column, children }: { column: keyof typeof COLUMNS; children: ComponentChildren }) {
  return (
    <span class={children ? column : `${column} blank`}>
      <span class="label">{COLUMNS[column]} </span>
      {children || '–'}
    </span>
  );
}
