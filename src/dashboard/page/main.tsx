import { render } from 'preact';
import { App } from './app.js';
import { embeddedFeed, liveFeed } from './feed.js';

const embedded = document.getElementById('snapshot')?.textContent;
const root = document.getElementById('app') ?? document.body;

render(<App feed={embedded ? embeddedFeed(JSON.parse(embedded)) : liveFeed} />, root);
