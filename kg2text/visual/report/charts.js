const CHART = { width: 300, height: 132, left: 42, right: 14, top: 8, bottom: 18 };

// Bars run to 100 for scores. Faults are rare, so theirs run to the next ten above the largest.
function scorePlot(scores, names, className, heading) {
  const isShare = (name) => name !== "blanks_per_text";
  const shares = scores.flatMap(([, row]) => names.filter(isShare).map((name) => row[name]));
  const largest = shares.reduce((a, b) => Math.max(a, b), 1);
  const full = className === "faults" ? 10 * Math.ceil(largest / 10) : 100;
  const rows = scores.map(([group, row]) => {
    const cells = names.map((name) => {
      const cell = element("td", "", row[name].toFixed(2));
      cell.style.setProperty("--share", `${isShare(name) ? (100 * row[name]) / full : 0}%`);
      return cell;
    });
    return element("tr", "", element("th", "", group), cells);
  });
  const headings = [`${heading}, bars to ${full}`, ...names.map(spaced)];
  const head = element("tr", "", headings.map((name) => element("th", "", name)));
  const table = element("table", className, element("thead", "", head), element("tbody", "", rows));
  return element("div", "plot", table);
}

// Round numbers, of which the first and the last enclose the range.
function ticks(low, high, leastStep) {
  const rough = Math.max((high - low || Math.abs(high) || 1) / 4, leastStep);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = [1, 2, 5, 10].find((factor) => factor * power >= rough) * power;
  const first = Math.floor(low / step);
  const length = Math.max(Math.ceil(high / step) - first, 1) + 1;
  return Array.from({ length }, (_, place) => Number(((first + place) * step).toPrecision(10)));
}

function curve({ title, lines, not_finite: notFinite }) {
  const caption = element("figcaption", "", element("span", "", title));
  if (notFinite) caption.append(element("small", "", `${notFinite} not finite`));
  if (!lines.length) return element("figure", "", caption);

  const points = lines.flatMap((line) => line.points);
  const values = points.map(([, value]) => value);
  const across = ticks(0, Math.max(...points.map(([step]) => step)), 1);
  const up = ticks(Math.min(...values), Math.max(...values), 0);
  const scale = (range, from, to) => (value) =>
    from + ((to - from) * (value - range[0])) / (range.at(-1) - range[0]);
  const x = scale(across, CHART.left, CHART.width - CHART.right);
  const y = scale(up, CHART.height - CHART.bottom, CHART.top);
  const label = (value) => (value && Math.abs(value) < 0.001 ? value.toExponential() : String(value));

  const picture = shape(
    "svg",
    { viewBox: `0 0 ${CHART.width} ${CHART.height}`, role: "img", "aria-label": `${title} by step` },
    up.map((value) => shape("line", { x1: x(0), x2: x(across.at(-1)), y1: y(value), y2: y(value) })),
    up.map((value) => shape("text", { x: x(0) - 5, y: y(value) + 3, "text-anchor": "end" }, label(value))),
    across.map((step) =>
      shape("text", { x: x(step), y: CHART.height - 4, "text-anchor": "middle" }, `${step || "step 0"}`),
    ),
  );
  for (const line of lines) {
    const className = line.name === "train" ? "line-train" : "line-valid";
    const path = shape("polyline", { points: line.points.map(([s, v]) => `${x(s)},${y(v)}`).join(" ") });
    const dots = (line.points.length <= 30 ? line.points : []).map(([step, value]) =>
      shape("circle", { cx: x(step), cy: y(value), r: 2.2 }, shape("title", {}, `step ${step}: ${value}`)),
    );
    picture.append(shape("g", { class: className }, path, dots));
    const last = Number(line.points.at(-1)[1].toPrecision(3));
    caption.append(element("small", className, `${line.name} ${label(last)}`));
  }
  return element("figure", "", caption, picture);
}
