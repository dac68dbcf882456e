export const STYLE = `
:root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif;
  --accent: light-dark(#3547b8, #9aa8ff); --line: light-dark(#dcdde3, #34363f);
  --dim: light-dark(#5b5e6b, #a4a7b5); --warn: light-dark(#8a4b00, #f0b45c); }
body { margin: 0; padding: 5vh 1rem; background: light-dark(#f5f5f7, #111216); }
main { max-width: 36rem; margin: auto; padding: 1.5rem; border: 1px solid var(--line);
  border-radius: 12px; background: light-dark(#fff, #1a1b21); overflow-wrap: anywhere; }
header { color: var(--accent); font-weight: 700; }
h1 { font-size: 1.3rem; line-height: 1.3; overflow: hidden; }
small, .dim { color: var(--dim); }
[role=alert], .warn { color: var(--warn); }
[role=radiogroup] { display: flex; flex-wrap: wrap; gap: .25rem .9rem; align-items: center;
  padding: .5rem 0; border-top: 1px solid var(--line); }
[role=radiogroup] > span { flex: 1 1 15rem; }
[role=radiogroup] > div { display: flex; flex: 0 0 15rem; gap: .9rem; white-space: nowrap; }
small { display: block; }
input { accent-color: var(--accent); font: inherit; }
input[type=password] { box-sizing: border-box; width: 100%; margin-top: .3rem; padding: .5rem;
  border: 1px solid var(--dim); border-radius: 8px; }
button { margin: 1rem .5rem 0 0; padding: .5rem 1.2rem; border: 1px solid var(--line);
  border-radius: 8px; background: none; color: inherit; font: inherit; cursor: pointer; }
button:first-of-type { background: var(--accent); color: light-dark(#fff, #111216); }
`;
