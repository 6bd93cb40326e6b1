// Draws the figures of the {% chart %} tag, in the stylesheet's colours.

const PLOTLY_URL = document.querySelector("script[data-plotly]").dataset.plotly;
const CONFIG = {
  responsive: true,
  displaylogo: false,
  showSendToCloud: false,
  modeBarButtonsToRemove: ["select2d", "lasso2d", "autoScale2d"],
};
let plotlyLoaded;

// plotly.js is large, so a page fetches it only when it has a chart.
function loadPlotly() {
  return (plotlyLoaded ??= new Promise((onload, onerror) => {
    document.head.append(Object.assign(document.createElement("script"), { src: PLOTLY_URL, onload, onerror }));
  }));
}

function theme(element) {
  const style = getComputedStyle(element);
  const css = (name) => style.getPropertyValue(`--${name}`).trim();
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
  layout.template = theme(chart);
  // On a touch screen a swipe must scroll, and not zoom.
  if (matchMedia("(any-pointer: coarse)").matches) layout.dragmode = false;
  canvas.style.height = `${layout.height ?? layout.template.layout.height}px`;
  await Plotly.react(canvas, data, layout, CONFIG);
  canvas.dispatchEvent(new Event("chart:drawn"));
}

function drawAll(root) {
  (root.matches(".chart") ? [root] : root.querySelectorAll(".chart")).forEach(draw);
}

document.addEventListener("htmx:load", (event) => drawAll(event.target));
document.addEventListener("htmx:beforeCleanupElement", ({ target }) => {
  if (target.matches?.(".js-plotly-plot")) Plotly.purge(target);
});
// A chart in a closed <details> had no width to fit.
document.addEventListener("toggle", ({ target }) => target.open && drawAll(target), true);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => drawAll(document.body));
