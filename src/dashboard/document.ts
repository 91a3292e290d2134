import { createHash } from 'node:crypto';
import { escapeUnit } from '../report/printable.js';
import { assets } from './assets.js';
import type { Snapshot } from './model.js';

const hashOf = (text: string) => `'sha256-${createHash('sha256').update(text).digest('base64')}'`;

const POLICY = [
  "default-src 'none'",
  `script-src ${hashOf(assets.script)}`,
  `style-src ${hashOf(assets.style)}`,
  'img-src data:',
  "base-uri 'none'",
  "form-action 'none'",
].join('; ');

/** The page that loads its data from the server. The policy is for a header: only there can it forbid framing. */
export function livePage(): { html: string; contentSecurityPolicy: string } {
  const policy = `${POLICY}; connect-src 'self'`;
  return { html: documentOf(policy, ''), contentSecurityPolicy: `${policy}; frame-ancestors 'none'` };
}

/** The page that holds its data. The JSON has no `<`, so no text can end its element. */
export function reportPage(snapshot: Snapshot): string {
  const json = JSON.stringify(snapshot).replaceAll('<', escapeUnit);
  return documentOf(POLICY, `<script type="application/json" id="snapshot">${json}</script>\n`);
}

const documentOf = (policy: string, data: string) => `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>dmf</title>
<link rel="icon" href="data:,">
<style>${assets.style}</style>
</head>
<body>
<noscript>This page needs JavaScript to show any status.</noscript>
<div id="app"></div>
${data}<script>${assets.script}</script>
</body>
</html>
`;
