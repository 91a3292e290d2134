import { createRunner, type Report } from 'opendmf';
import { evaluate, parse, parseExpectation, type Statement } from 'opendmf/parser';

const check = 'ALTER TABLE users ADD DATA METRIC FUNCTION NULL_COUNT ON (email) EXPECTATION e (VALUE = 0)';

const runner = await createRunner({ config: 'dmf.yml' });
const report: Report = await runner.run(check);
await runner.close();

const statements: Statement[] = parse(check).statements;
const isMet = evaluate(parseExpectation('VALUE < 2').expression, 1);
console.log(report.checks[0].status, statements[0].kind, isMet);

// @ts-expect-error The declarations have not decayed to `any`.
report.checks[0].status satisfies number;
// @ts-expect-error Nor have the parser's.
statements[0].kind satisfies number;
