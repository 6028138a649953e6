import { html } from "../../html.ts";

export const STYLE = html`
:root { color-scheme: light dark; --line: light-dark(#d9dce1, #383d45); --shade: light-dark(#f4f5f7, #1d2025);
  --soft: light-dark(#596070, #a3aab7); --accent: light-dark(#2459c7, #7fa9ff);
  --good: light-dark(#156c35, #63cf8a); --bad: light-dark(#b3261e, #ff8f87) }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 76rem; margin: 0 auto; padding: 1rem 1.25rem 4rem }
h1 { font-size: 1.55rem; line-height: 1.3; margin: 1.2rem 0 .6rem }
h2 { margin: 2.2rem 0 .2rem; font-size: 1.2rem }
h3 { margin: .6rem 0 .3rem; font-size: 1rem }
a { color: var(--accent) }
h1, h2, h3, summary, li, p, .plot span, .long { overflow-wrap: anywhere }
.note { color: var(--soft); margin: .2rem 0 .6rem }
.scroll, .sides { overflow-x: auto }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .3rem 1.2rem .3rem 0; border-bottom: 1px solid var(--line); text-align: left; vertical-align: top }
.charts { display: grid; gap: 0 3rem; grid-template-columns: repeat(auto-fit, minmax(min(100%, 26rem), 1fr)) }
figure { margin: 0 }
.plot { display: grid; grid-template-columns: minmax(0, 2fr) 3fr 3.8rem; gap: .25rem .7rem; align-items: center }
.long { min-width: 9rem }
.plot b { text-align: right; font-variant-numeric: tabular-nums }
svg { width: 100%; height: 18px; background: var(--shade); overflow: visible; fill: var(--soft) }
svg line { stroke: var(--soft); stroke-width: 2 }
svg .zero { stroke-width: 1; stroke-dasharray: 2 }
svg .subject, svg circle { fill: var(--accent) }
summary { cursor: pointer; padding: .25rem 0 }
.round { border-bottom: 1px solid var(--line) }
.sides { display: grid; grid-auto-flow: column; grid-auto-columns: minmax(17rem, 1fr); gap: 1.2rem }
.sides ul { list-style: none; padding: 0 }
.round small { display: block; color: var(--soft); font-size: .85rem; white-space: pre-wrap }
.failures .failed { white-space: pre-wrap }
.sides section:target { outline: 2px solid var(--accent); outline-offset: -2px; padding: 0 .6rem }
.passed { color: var(--good) }
.failed { color: var(--bad) }
pre { background: var(--shade); padding: .6rem; margin: 0 0 .5rem; max-height: 32rem; overflow: auto;
  font-size: 13px; white-space: pre-wrap; overflow-wrap: anywhere }
`;
