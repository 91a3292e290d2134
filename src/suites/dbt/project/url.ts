import { DmfError } from '../../../core/diagnostic.js';
import type { ProfileServer } from '../../../dialects/dbt-adapter.js';
import type { Value } from './value.js';

export function urlOf(
  { scheme, host, path, options, omitsPort, omitsPassword }: ProfileServer,
  output: Value,
): string {
  const user = output.get('user', 'username', 'UID').text;
  const password = omitsPassword ? undefined : secret(output.get('password', 'pass', 'PWD'));
  const port = omitsPort ? undefined : output.get('port').whole;
  const query = Object.entries(options).flatMap(([name, value]) =>
    value ? [`${name}=${encodeURIComponent(value)}`] : [],
  );
  return [
    `${scheme}://`,
    after('', user),
    after(':', password),
    user || password ? '@' : '',
    after('', host),
    after(':', port),
    ...path.map((part) => after('/', part)),
    query.length > 0 ? `?${query.join('&')}` : '',
  ].join('');
}

function after(mark: string, part: string | number | undefined): string {
  return part ? mark + encodeURIComponent(part) : '';
}

/** A password may look like a template by chance, and the interpreter's complaint would quote it. */
function secret(value: Value): string | undefined {
  try {
    return value.text;
  } catch (error) {
    if (!(error instanceof DmfError) || error.code !== 'unsupported') throw error;
    throw value.fault('holds a template that cannot be rendered', 'Pass it through env_var.');
  }
}
