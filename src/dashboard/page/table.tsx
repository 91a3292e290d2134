import type { ComponentChildren } from 'preact';

/** A plain table, whose children are its rows. */
export function Table({ names, children }: { names: readonly string[]; children: ComponentChildren }) {
  return (
    <table class="figures">
      <thead>
        <tr>
          {names.map((name) => (
            <th key={name} scope="col">
              {name}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>{children}</tbody>
    </table>
  );
}
