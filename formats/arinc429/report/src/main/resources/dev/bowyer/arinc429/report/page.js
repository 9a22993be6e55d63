"use strict";
// Draws the plots and the ground track. Data is read from attributes and inserted only as text.

const BLUE = "#1f63b5";
const AXIS_STYLE = { stroke: "#5a6878", font: "11px system-ui, sans-serif", gap: 3, ticks: { show: false }, grid: { stroke: "#edf0f4", width: 1 } };
const TIME_STEPS = [0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30]
  .concat([1, 2, 5, 10, 15, 30].map((minutes) => minutes * 60))
  .concat([1, 2, 3, 6, 12].map((hours) => hours * 3600))
  .concat([1, 2, 5, 10, 30, 100, 365, 3650, 36500].map((days) => days * 86400));
const TICK_SPACING = 76;
const EAGER_PLOT_COUNT = 12;

const axis = document.body.dataset.axis;
const axisScale = axis === "OFFSET" ? 1 : 1e6;
const toRange = ({ from, to }) => ({ min: from / axisScale, max: Math.max(to, Number(from) + 1) / axisScale });
const fullRange = toRange(document.body.dataset);
const charts = new Map();
let visibleRange = fullRange;

// The ranges between segments are collapsed, so an x coordinate plus its segment's shift is a position.
const segments = document.body.dataset.segments.split(",").map((segment) => {
  const [x, position, length] = segment.split(" ").map(Number);
  return { min: x / axisScale, max: (x + length) / axisScale, shift: (position - x) / axisScale };
});
const findSegment = (x) => segments.findLast((segment) => segment.min <= x) ?? segments[0];
const getVisibleSegments = () => segments.filter(({ min, max }) => max >= visibleRange.min && min <= visibleRange.max);
const toIsoTime = (seconds) => new Date(Math.round(seconds * 1000)).toISOString();

/** Formats the position at `x` with the precision that the tick interval `step` requires. */
function formatPosition(x, step) {
  if (axis === "OFFSET") return x.toLocaleString("en");
  const position = x + findSegment(x).shift;
  const iso = toIsoTime(position);
  if (step >= 86400) return axis === "DATE" ? iso.slice(0, 10) : `day ${Math.floor(position / 86400) + 1}`;
  return iso.slice(11, step >= 60 ? 16 : step >= 1 ? 19 : 23);
}

/** Returns round times within one visible segment, or else the starts of the segments. */
function getTicks(plot, axisIndex, min, max, step) {
  const visibleSegments = getVisibleSegments();
  if (visibleSegments.length > 1) {
    const minDistance = ((max - min) * TICK_SPACING) / (plot.bbox.width / devicePixelRatio);
    const starts = visibleSegments.map((segment) => Math.max(segment.min, min));
    return starts.reduce((ticks, x) => (x - ticks.at(-1) < minDistance ? ticks : [...ticks, x]), []);
  }
  return visibleSegments.flatMap((segment) => {
    const [first, last] = [Math.ceil((Math.max(min, segment.min) + segment.shift) / step), (Math.min(max, segment.max) + segment.shift) / step];
    return Array.from({ length: last - first + 1 }, (_, i) => (first + i) * step - segment.shift);
  });
}

function formatTicks(plot, ticks, axisIndex, space, step) {
  const formatStart = (x) => `${formatPosition(x, 86400)}\n${formatPosition(x, 1)}`;
  return ticks.map(getVisibleSegments().length > 1 ? formatStart : (x) => formatPosition(x, step));
}

function shadeCollapsedRanges({ ctx, bbox, valToPos }) {
  ctx.save();
  ctx.fillStyle = "#e1e6ec";
  getVisibleSegments().forEach((segment, i, visibleSegments) => {
    const [left, right] = [segment.max, visibleSegments[i + 1]?.min ?? segment.max].map((x) => valToPos(x, "x", true));
    ctx.fillRect(left, bbox.top, right - left, bbox.height);
  });
  ctx.restore();
}

/** Returns [positions, minimums, maximums], with null values at each gap in the line. */
function decodePoints(figure) {
  const points = figure.dataset.points.split(",").map((point) => point.split(" ").map(Number));
  const steps = points.slice(1).map(([step]) => step).sort((a, b) => a - b);
  const gapThreshold = 5 * steps[Math.floor((steps.length - 1) * 0.9)];
  const columns = [[], [], []];
  const appendPoint = (...cells) => cells.forEach((cell, i) => columns[i].push(cell));
  let position = 0;
  for (const [step, min = null, max = min] of points) {
    const isNewSegment = findSegment(position / axisScale) !== findSegment((position + step) / axisScale);
    if (columns[0].length > 0 && (step > gapThreshold || isNewSegment)) appendPoint((position + step / 2) / axisScale, null, null);
    position += step;
    appendPoint(position / axisScale, min, max);
  }
  return columns;
}

function setZoom(range) {
  visibleRange = range;
  document.getElementById("reset").disabled = range === fullRange;
  charts.forEach((chart) => chart.setScale("x", range));
  track?.redraw();
}

function getSize(container) {
  return { width: container.clientWidth, height: container.clientHeight };
}

/** Returns the indices to draw as dots: lines too short to see, or null for all values if they are sparse. */
function getDotIndices(chart, series, isSparse) {
  if (isSparse) return null;
  const [positions, values] = [chart.data[0], chart.data[series]];
  const minLength = ((visibleRange.max - visibleRange.min) * 2) / chart.width;
  let start;
  return [...values.keys()].filter((i) => {
    if (values[i - 1] == null) start = positions[i];
    return values[i] != null && values[i + 1] == null && positions[i] - start < minLength;
  });
}

function drawPlot(figure) {
  if (charts.has(figure)) return;
  const container = figure.querySelector(".chart");
  const readout = figure.querySelector("output");
  const summary = readout.textContent;
  const states = new Map(figure.dataset.states.split("|").filter(Boolean).map((state) => state.split("=")).map(([value, name]) => [Number(value), name]));
  const isTimeOfDay = "timeOfDay" in figure.dataset;
  const formatValue = (value) => (isTimeOfDay ? toIsoTime(value).slice(11, 19) : states.get(value) ?? String(Number(value.toPrecision(8))));
  const seriesStyle = { stroke: BLUE, width: 1, points: { size: 4, space: 14, fill: BLUE, filter: getDotIndices }, paths: states.size ? uPlot.paths.stepped({ align: 1 }) : undefined };
  const chart = new uPlot({
    ...getSize(container),
    padding: [8, 16, 0, 0],
    pxAlign: 0,
    legend: { show: false },
    series: [{}, seriesStyle, seriesStyle],
    bands: [{ series: [2, 1], fill: BLUE + "55" }],
    scales: {
      x: { time: false, range: () => [visibleRange.min, visibleRange.max] },
      y: { range: (_, min, max) => getPaddedRange(min ?? 0, max ?? 0, states) },
    },
    axes: [
      { ...AXIS_STYLE, size: segments.length > 1 ? 32 : 22, lineGap: 1.2, space: TICK_SPACING, ...(axisScale > 1 && { incrs: TIME_STEPS }), splits: getTicks, values: formatTicks },
      { ...AXIS_STYLE, size: 68, space: 22, values: (_, ticks) => ticks.map(formatValue), ...(isTimeOfDay && { incrs: TIME_STEPS.filter((step) => step >= 1) }), ...(states.size > 0 && states.size < 9 && { splits: () => [...states.keys()] }) },
    ],
    cursor: { y: false, sync: { key: "time" }, drag: { setScale: false }, bind: { dblclick: () => () => setZoom(fullRange) } },
    hooks: {
      drawClear: [shadeCollapsedRanges],
      setSelect: [(plot) => {
        const { left, width } = plot.select;
        if (width < 3) return;
        const range = { min: plot.posToVal(left, "x"), max: plot.posToVal(left + width, "x") };
        // Deferred, because the plots with a synchronized cursor have not ended their selections yet.
        queueMicrotask(() => {
          charts.forEach((other) => other.setSelect({ left: 0, width: 0 }, false));
          setZoom(range);
        });
      }],
      setCursor: [(plot) => {
        const [x, min, max] = plot.data.map((column) => column[plot.cursor.idx]);
        const value = min == null ? "no value" : formatValue(min) + (max > min ? ` to ${formatValue(max)}` : "");
        readout.textContent = x == null ? summary : `${value} at ${segments.length > 1 ? `${formatPosition(x, 86400)} ` : ""}${formatPosition(x, 0)}`;
        track?.moveMarker(x);
      }],
    },
  }, decodePoints(figure), container);
  charts.set(figure, chart);
  new ResizeObserver(() => container.clientWidth > 0 && chart.setSize(getSize(container))).observe(container);
}

function getPaddedRange(min, max, states) {
  const lowerBound = Math.min(min, ...states.keys());
  const upperBound = Math.max(max, ...states.keys());
  const margin = (upperBound - lowerBound) * 0.08 || Math.abs(upperBound) * 0.001 || 1;
  return [lowerBound - margin, upperBound + margin];
}

/** Returns [position, longitude, latitude] where both coordinates are known, and null at each gap. */
function getPositionFixes() {
  const [latitudes, longitudes] = ["latitude", "longitude"].map((role) => decodePoints(document.querySelector(`[data-role=${role}]`)));
  const getMidpoint = ([, min, max], i) => (max[i] - min[i] > 180 ? min[i] : (min[i] + max[i]) / 2);
  let j = 0;
  let previousLongitude;
  return latitudes[0].map((x, i) => {
    while (Math.abs(longitudes[0][j + 1] - x) <= Math.abs(longitudes[0][j] - x)) j++;
    if (latitudes[1][i] == null || longitudes[1][j] == null) return null;
    const longitude = getMidpoint(longitudes, j);
    // Unwrap the longitude, so that the line is continuous across the 180th meridian.
    previousLongitude = longitude + 360 * Math.round(((previousLongitude ?? longitude) - longitude) / 360);
    return [x, previousLongitude, getMidpoint(latitudes, i)];
  });
}

function drawTrack(container) {
  const fixes = getPositionFixes();
  const knownFixes = fixes.filter(Boolean);
  if (knownFixes.length === 0) return null;
  const startFixes = knownFixes.filter((fix, i) => i === 0 || findSegment(fix[0]) !== findSegment(knownFixes[i - 1][0]));
  const [longitudes, latitudes] = [1, 2].map((column) => {
    const values = knownFixes.map((fix) => fix[column]).sort((a, b) => a - b);
    return { center: (values[0] + values.at(-1)) / 2, size: Math.max(values.at(-1) - values[0], 0.002) };
  });
  // Scale the longitude so that equal distances have equal lengths on both axes.
  const longitudeScale = Math.max(0.05, Math.cos((latitudes.center * Math.PI) / 180));
  const createRange = (isHorizontal) => () => {
    const [width, height] = [container.clientWidth - 70, container.clientHeight - 30];
    const degreesPerPixel = 0.56 * Math.max((longitudes.size * longitudeScale) / width, latitudes.size / height);
    const [center, halfRange] = isHorizontal ? [longitudes.center, (degreesPerPixel * width) / longitudeScale] : [latitudes.center, degreesPerPixel * height];
    return [center - halfRange, center + halfRange];
  };
  const createDegreeFormatter = (signs) => (_, ticks) => ticks.map((tick) => {
    const angle = tick - 360 * Math.round(tick / 360);
    return `${Number(Math.abs(angle).toFixed(5))}°${signs[Number(angle < 0)]}`;
  });
  const toPixels = (plot, fix, onCanvas) => [plot.valToPos(fix[1], "x", onCanvas), plot.valToPos(fix[2], "y", onCanvas)];
  const strokeTrack = (plot, color, isIncluded) => {
    const path = new Path2D();
    fixes.forEach((fix, i) => isIncluded(fix) && path[isIncluded(fixes[i - 1]) ? "lineTo" : "moveTo"](...toPixels(plot, fix, true)));
    Object.assign(plot.ctx, { strokeStyle: color, lineWidth: 2 * devicePixelRatio, lineJoin: "round" }).stroke(path);
  };
  const chart = new uPlot({
    ...getSize(container),
    padding: [8, 8, 0, 0],
    legend: { show: false },
    cursor: { show: false },
    series: [{}, { paths: () => null, points: { show: false } }],
    scales: { x: { time: false, range: createRange(true) }, y: { range: createRange(false) } },
    axes: [{ ...AXIS_STYLE, size: 22, space: TICK_SPACING, values: createDegreeFormatter("EW") }, { ...AXIS_STYLE, size: 62, space: 50, values: createDegreeFormatter("NS") }],
    hooks: {
      draw: [(plot) => {
        plot.ctx.save();
        strokeTrack(plot, "#b8c4d2", Boolean);
        strokeTrack(plot, BLUE, (fix) => fix && fix[0] >= visibleRange.min && fix[0] <= visibleRange.max);
        for (const fix of startFixes) {
          const ring = new Path2D();
          ring.arc(...toPixels(plot, fix, true), 5 * devicePixelRatio, 0, 2 * Math.PI);
          plot.ctx.stroke(ring);
        }
        plot.ctx.restore();
      }],
    },
  }, [[0, 1], [0, 1]], container);
  const marker = chart.over.appendChild(Object.assign(document.createElement("div"), { className: "position-marker", hidden: true }));
  new ResizeObserver(() => {
    chart.setSize(getSize(container));
    chart.setData(chart.data);
  }).observe(container);
  let markerPosition;
  return {
    redraw: () => chart.redraw(false),
    moveMarker(x) {
      marker.hidden = x == null;
      if (x == null || x === markerPosition) return;
      markerPosition = x;
      const [left, top] = toPixels(chart, knownFixes.find((fix) => fix[0] >= x) ?? knownFixes.at(-1), false);
      Object.assign(marker.style, { left: `${left}px`, top: `${top}px` });
    },
  };
}

const trackContainer = document.querySelector("#track .chart");
const track = trackContainer && drawTrack(trackContainer);

// An ICD can have thousands of parameters, so most plots are drawn lazily as they scroll into view.
const figures = [...document.querySelectorAll("figure")];
const figuresWithData = figures.filter((figure) => figure.dataset.points);
const visibilityObserver = new IntersectionObserver((entries) => entries.forEach((entry) => entry.isIntersecting && drawPlot(entry.target)), { rootMargin: "800px" });
figuresWithData.slice(0, EAGER_PLOT_COUNT).forEach(drawPlot);
figuresWithData.forEach((figure) => visibilityObserver.observe(figure));
addEventListener("beforeprint", () => figuresWithData.filter((figure) => !figure.hidden).forEach(drawPlot));

const searchTexts = figures.map((figure) => figure.textContent.toLowerCase());
document.getElementById("search").addEventListener("input", ({ target }) => {
  const terms = target.value.toLowerCase().split(/\s+/);
  figures.forEach((figure, i) => (figure.hidden = !terms.every((term) => searchTexts[i].includes(term))));
});
document.getElementById("reset").addEventListener("click", () => setZoom(fullRange));
for (const link of document.querySelectorAll("a[data-from]")) {
  const { min, max } = toRange(link.dataset);
  const margin = (max - min) * (link.closest("#drop-outs") ? 1 : 0);
  link.addEventListener("click", () => setZoom({ min: min - margin, max: max + margin }));
}
