import { render } from 'preact';
import { App } from './app.js';
import { liveLoader, reportLoader } from './loader.js';

const embedded = document.getElementById('snapshot')?.textContent;
const root = document.getElementById('app') ?? document.body;

render(<App loader={embedded ? reportLoader(JSON.parse(embedded)) : liveLoader} />, root);
