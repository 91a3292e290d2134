import type { ISerializedGast } from 'chevrotain';
import { Parser } from '../../src/parser/engine/parser.js';
import { expression } from '../../src/parser/grammar/operators.js';
import { statement } from '../../src/parser/grammar/statements.js';

interface Production extends ISerializedGast {
  readonly name?: string;
  readonly definition?: Production[];
}

const nameOf = ({ name = '' }: Production) => name.replace(/Rule$/, '');

function render(production: Production): string {
  switch (production.type) {
    case 'Terminal':
      return nameOf(production).replace(/^"(\w+)"$/, '$1');
    case 'NonTerminal':
      return nameOf(production);
    case 'Option':
      return `[ ${renderBody(production)} ]`;
    case 'Repetition':
      return `{ ${renderBody(production)} }`;
    default:
      return production.definition?.length === 1
        ? options(production).join('')
        : `( ${options(production).join(' | ')} )`;
  }
}

/** A choice that stands alone needs no parentheses of its own. */
function renderBody({ definition = [] }: Production): string {
  const [only] = definition;
  if (only?.type === 'Alternation' && definition.length === 1) return options(only).join(' | ');
  return definition.map(render).join(' ');
}

function options({ definition = [] }: Production): string[] {
  return definition.map(renderBody);
}

// Chevrotain's checks of a grammar call this, which Node has from 21 on. The product skips those checks.
Object.groupBy ??= (items, keyOf) => {
  const groups = {};
  for (const item of items) groups[keyOf(item)] = [...(groups[keyOf(item)] ?? []), item];
  return groups;
};

/** The rules as Chevrotain recorded them, by name. Building them also runs its checks for ambiguity. */
export function parserRules(): Record<string, string> {
  const rules: Production[] = new Parser([statement, expression], {
    validate: true,
  }).getSerializedGastProductions();
  return Object.fromEntries(rules.map((rule) => [nameOf(rule), renderBody(rule)]));
}
