// Not resourceUsage().maxRSS, which Linux starts at the size of the parent.
const { readFileSync, writeSync } = require('node:fs');

process.on('exit', () => {
  if (process.platform !== 'linux') return;
  writeSync(3, /VmHWM:\s*(\d+)/.exec(readFileSync('/proc/self/status', 'utf8'))[1]);
});
