// Reads a heat map's cells aloud and in writing: by arrow keys, a click or a tap. Enter opens the cell's pair.

const STEPS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1], Home: [0, -Infinity], End: [0, Infinity] };
const within = (place, list) => Math.max(0, Math.min(place, list.length - 1));

function readable(section) {
  const [frame, reading, link] = [".table", "output", "output + a"].map((part) => section.querySelector(part));
  const plot = frame.querySelector(".chart > div");
  const { data: [{ z }], layout: { meta: { rows, columns }, shapes = [] } } = JSON.parse(frame.querySelector("script").textContent);
  const scores = new Float32Array(Uint8Array.from(atob(z.bdata), (byte) => byte.charCodeAt(0)).buffer);
  let [row, column] = [0, 0];

  async function show(toRow, toColumn) {
    [row, column] = [within(toRow, rows), within(toColumn, columns)];
    const [[first, a], [second, b]] = [rows[row], columns[column]];
    const score = scores[row * columns.length + column];
    reading.textContent = `${first} and ${second}: ${isNaN(score) ? "no score" : score.toFixed(2)}`;
    link.search = new URLSearchParams({ a, b, wiki: section.dataset.wiki });
    link.hidden = false;
    if (!plot.layout) return;
    const line = { color: "#e5a33b", width: 3 };
    await Plotly.relayout(plot, { shapes: [...shapes, { type: "rect", x0: column - 0.5, x1: column + 0.5, y0: row - 0.5, y1: row + 0.5, line }] });
    plot.querySelector(`.shapelayer [data-index="${shapes.length}"]`)?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  frame.addEventListener("focus", () => frame.matches(":focus-visible") && show(row, column));
  frame.addEventListener("keydown", (event) => {
    const step = STEPS[event.key];
    if (event.target !== frame || event.altKey || event.metaKey) return;
    if (step) show(row + step[0], column + step[1]);
    else if (event.key === "Enter" && !link.hidden) link.click();
    else return;
    event.preventDefault();
  });
  plot.addEventListener("chart:drawn", () => plot.on("plotly_click", ({ points }) => show(...points[0].pointNumber)), { once: true });
}

document.addEventListener("htmx:load", ({ target }) => target.querySelectorAll(".heat-map").forEach(readable));
