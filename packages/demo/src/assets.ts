export const LOGO = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 28 28" stroke-width="5">
  <path d="M8 1v26M20 1v26" stroke="#2c428a"/>
  <path d="M1 8h3M12 8h15M1 20h15M24 20h3" stroke="#be3034"/>
</svg>`;

export const SCRIPT = `
const [{ responseStart }] = performance.getEntriesByType("navigation");
document.getElementById("load-time").textContent =
  "This page's first byte took " + Math.round(responseStart) + " ms.";
`;

export const STYLES = `
* { box-sizing: border-box; }
body { margin: 0; background: #faf7f0; color: #23263a; font: 17px/1.55 Inter, system-ui, sans-serif; }
a { color: inherit; }
h1, h2, .logo { font-family: "Iowan Old Style", Georgia, "Liberation Serif", serif; font-weight: 400; }
h1 { margin: 0; font-size: clamp(36px, 5.5vw, 64px); letter-spacing: -0.02em; line-height: 1.05; }
h2 { font-size: 28px; }
p, ol { color: #5a5c6c; }

aside {
  display: flex; flex-wrap: wrap; align-items: center; gap: 8px 20px;
  padding: 9px 24px; background: #161c3d; color: #e8eaf3; font-size: 14px;
}
aside > span { flex: 1 1 320px; }
aside button {
  padding: 6px 14px; border: 0; border-radius: 6px;
  background: #4353d6; color: #fff; cursor: pointer; font: inherit;
}

header, main { max-width: 1120px; margin: auto; padding: 24px; }
header { display: flex; align-items: center; justify-content: space-between; font-size: 15px; }
.logo { display: flex; align-items: center; gap: 12px; font-size: 24px; text-decoration: none; }
main img { display: block; width: 100%; height: auto; border-radius: 4px; background: #ece6d8; }
article { max-width: 640px; margin: 32px auto; }

.split, .tiles { display: grid; margin-bottom: 48px; }
.split { grid-template-columns: repeat(auto-fit, minmax(min(100%, 380px), 1fr)); align-items: center; gap: 24px 56px; }
.tiles { grid-template-columns: repeat(auto-fill, minmax(min(100%, 280px), 1fr)); gap: 28px; }
.tile { display: grid; gap: 10px; font-weight: 500; text-decoration: none; }
.tile:hover { text-decoration: underline; }
`;
