import { render } from 'preact';
import type { Overview } from '../model.js';

const embedded = document.getElementById('snapshot')?.textContent;
const overview: Promise<Overview> = embedded
  ? Promise.resolve(JSON.parse(embedded).overview)
  : fetch('api/status').then((response) => response.json());

overview.then(({ items }) =>
  render(
    <ul>
      {items.map(({ id, name, status }) => (
        <li key={id}>
          {name}: {status}
        </li>
      ))}
    </ul>,
    document.body,
  ),
);
