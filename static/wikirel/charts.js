// Draws the figures of the {% chart %} tag, in the stylesheet's colours.

const PLOTLY_URL = document.querySelector("script[data-plotly]").dataset.plotly;
const CONFIG = {
  responsive: true,
  displaylogo: false,
  showSendToCloud: false,
  modeBarButtonsToRemove: ["toImage", "select2d", "lasso2d", "autoScale2d"],
};
// A download is for paper, whatever the page's theme.
const PAPER = {
  sans: "Helvetica, Arial, sans-serif",
  ink: "#000000",
  muted: "#333333",
  edge: "#808080",
  line: "#dddddd",
  heat: "#f6f3ea, #b5dcd2, #3f9f9b, #0b4a55",
};
const COLUMN_INCHES = 3.5;
const DOTS_AN_INCH = 300;
// The PNG chunk that states 300 dots an inch, and the length of what comes before it.
const RESOLUTION = Uint8Array.from("00000009 70485973 00002e23 00002e23 01 78a53f76".match(/\w\w/g), (hex) => parseInt(hex, 16));
const PNG_HEADER_BYTES = 33;
let plotlyLoaded;

// plotly.js is large, so a page fetches it only when it has a chart.
function loadPlotly() {
  return (plotlyLoaded ??= new Promise((onload, onerror) => {
    document.head.append(Object.assign(document.createElement("script"), { src: PLOTLY_URL, onload, onerror }));
  }));
}

function theme(css) {
  const heat = css("heat").split(",").map((colour, i, all) => [i / (all.length - 1), colour.trim()]);
  const axis = { gridcolor: css("line"), linecolor: css("line"), zerolinecolor: css("edge"), automargin: true, title: { standoff: 10 } };
  const errors = { color: css("muted"), thickness: 1.2 };
  return {
    data: {
      heatmap: [{ colorscale: heat, colorbar: { outlinewidth: 0, thickness: 10 } }],
      bar: [{ error_x: errors, error_y: errors, marker: { line: { width: 0 } } }],
    },
    layout: {
      height: 384,
      paper_bgcolor: "rgba(0,0,0,0)",
      plot_bgcolor: "rgba(0,0,0,0)",
      font: { family: css("sans"), color: css("ink"), size: 12 },
      margin: { t: 28, r: 12, b: 12, l: 12 },
      legend: { orientation: "h", x: 0, y: 1.02, yanchor: "bottom" },
      hoverlabel: { bgcolor: css("card"), bordercolor: css("edge"), font: { color: css("ink") }, align: "left" },
      modebar: { bgcolor: "rgba(0,0,0,0)", color: css("edge"), activecolor: css("accent") },
      xaxis: axis,
      yaxis: axis,
    },
  };
}

async function draw(chart) {
  await loadPlotly();
  const canvas = chart.querySelector("div");
  const { data, layout } = JSON.parse(chart.querySelector("script").textContent);
  layout.template = theme((name) => getComputedStyle(chart).getPropertyValue(`--${name}`).trim());
  // On a touch screen a swipe must scroll, and not zoom.
  if (matchMedia("(any-pointer: coarse)").matches) layout.dragmode = false;
  canvas.style.height = `${layout.height ?? layout.template.layout.height}px`;
  await Plotly.react(canvas, data, layout, CONFIG);
  canvas.dispatchEvent(new Event("chart:drawn"));
}

async function download(chart, format) {
  await loadPlotly();
  const { data, layout } = JSON.parse(chart.querySelector("script").textContent);
  chart.querySelector("div").data?.forEach((shown, at) => (data[at].visible = shown.visible ?? true));
  const traces = data.filter((trace) => trace.visible !== "legendonly");
  layout.template = theme((name) => PAPER[name]);
  Object.assign(layout.template.layout, { paper_bgcolor: "#ffffff", plot_bgcolor: "#ffffff", margin: { t: 20, r: 12, b: 4, l: 4 } });
  layout.template.layout.font.size = 11;
  // A heat map is laid out with room for each column's name, and then scaled like the rest.
  const cells = traces[0]?.type === "heatmap" ? traces[0].x.length : 0;
  const width = Math.min(Math.max(COLUMN_INCHES * 120, 150 + 14 * cells), 2100);
  const height = cells ? width * 0.9 : Math.max(220, 0.85 * (layout.height ?? layout.template.layout.height));
  const scale = (COLUMN_INCHES * (format === "png" ? DOTS_AN_INCH : 96)) / width;
  const image = await Plotly.toImage({ data: traces, layout }, { format, width, height, scale, imageDataOnly: true });
  const name = chart.ariaLabel.toLowerCase().replace(/['’]/g, "").replace(/[^a-z0-9]+/g, "-").slice(0, 60);
  const href = URL.createObjectURL(format === "png" ? withResolution(image) : new Blob([image], { type: "image/svg+xml" }));
  Object.assign(document.createElement("a"), { href, download: `${name}.${format}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function withResolution(base64) {
  const png = Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0));
  return new Blob([png.subarray(0, PNG_HEADER_BYTES), RESOLUTION, png.subarray(PNG_HEADER_BYTES)], { type: "image/png" });
}

function drawAll(root) {
  (root.matches(".chart") ? [root] : root.querySelectorAll(".chart")).forEach(draw);
}

document.addEventListener("click", ({ target }) => {
  if (target.matches(".chart [data-format]")) download(target.closest(".chart"), target.dataset.format);
});
document.addEventListener("htmx:load", (event) => drawAll(event.target));
document.addEventListener("htmx:beforeCleanupElement", ({ target }) => {
  if (target.matches?.(".js-plotly-plot")) Plotly.purge(target);
});
// A chart in a closed <details> had no width to fit.
document.addEventListener("toggle", ({ target }) => target.open && drawAll(target), true);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => drawAll(document.body));
