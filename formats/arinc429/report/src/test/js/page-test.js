// ci/cli appends this script to the example flight's report. It simulates user input, and writes the
// result to the document title. The ICD has markup in the landing gear's name and in one state name.
(async () => {
  const MARKUP = "<img src>";
  const assertTrue = (description, condition) => {
    if (!condition) throw new Error(description);
  };
  const waitForRendering = () => new Promise((resolve) => setTimeout(resolve, 100));
  const getName = (figure) => figure.querySelector("b").textContent;
  const findFigure = (name) => figures.find((figure) => getName(figure) === name);
  const dispatchMouseEvent = (chart, type, x) => {
    const { left, top } = chart.over.getBoundingClientRect();
    const coordinates = { clientX: left + chart.valToPos(x, "x"), clientY: top + 20 };
    chart.over.dispatchEvent(new MouseEvent(type, { ...coordinates, movementX: 1, bubbles: true }));
  };
  const hasBluePixel = (canvas, [left, top, width, height] = [0, 0, canvas.width, canvas.height]) => {
    const pixels = canvas.getContext("2d").getImageData(left, top, width, height).data;
    return pixels.some((red, i) => i % 4 === 0 && pixels[i + 3] > 50 && pixels[i + 2] - red > 100);
  };
  let uncaughtError;
  addEventListener("error", (event) => (uncaughtError = event.message));
  try {
    await waitForRendering();
    const altitude = charts.get(findFigure("pressure_altitude"));
    const peakIndex = altitude.data[2].indexOf(Math.max(...altitude.data[2]));
    const [peakTime, peakValue] = [altitude.data[0][peakIndex], altitude.data[2][peakIndex]];
    assertTrue("the spike is in the data", peakValue > 30000);
    const peakArea = [altitude.valToPos(peakTime, "x", true) - 4, altitude.valToPos(peakValue, "y", true), 8, 12];
    assertTrue("the spike is drawn", hasBluePixel(altitude.ctx.canvas, peakArea));
    assertTrue("the track is drawn", hasBluePixel(document.querySelector("#track canvas")));

    dispatchMouseEvent(altitude, "mouseenter", peakTime - 100);
    dispatchMouseEvent(altitude, "mousemove", peakTime - 100);
    assertTrue("the track marker follows the cursor", !document.querySelector(".position-marker").hidden);
    assertTrue("the readout shows the state name", findFigure(MARKUP).querySelector("output").textContent.startsWith(`${MARKUP} at 14:4`));
    dispatchMouseEvent(altitude, "mousedown", peakTime - 100);
    dispatchMouseEvent(altitude, "mousemove", peakTime + 100);
    dispatchMouseEvent(altitude, "mouseup", peakTime + 100);
    await waitForRendering();
    const airspeed = charts.get(findFigure("computed_airspeed"));
    const getVisibleSeconds = () => airspeed.scales.x.max - airspeed.scales.x.min;
    assertTrue(`dragging zooms every plot, to ${getVisibleSeconds()} s`, Math.abs(getVisibleSeconds() - 200) < 20);
    assertTrue("the y axis fits the visible range", airspeed.scales.y.min > 200);

    document.querySelector("#drop-outs a").click();
    await waitForRendering();
    const centerIndex = airspeed.valToIdx((airspeed.scales.x.min + airspeed.scales.x.max) / 2);
    assertTrue("a drop-out link zooms to a gap in the line", getVisibleSeconds() < 120 && airspeed.data[1][centerIndex] === null);
    document.getElementById("reset").click();
    await waitForRendering();
    assertTrue("the zoom is reset", getVisibleSeconds() > 1600);

    const searchInput = document.getElementById("search");
    searchInput.value = "ROLL irs";
    searchInput.dispatchEvent(new Event("input"));
    const visibleNames = figures.filter((figure) => !figure.hidden).map(getName);
    assertTrue("the search filters the plots", visibleNames.join() === "roll_angle,roll_rate");
    assertTrue("markup in names is escaped", document.querySelector("img") === null);
    assertTrue(uncaughtError, !uncaughtError);
    document.title = "passed";
  } catch (error) {
    document.title = `failed: ${error.message}`;
  }
})();
