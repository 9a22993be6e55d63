package dev.bowyer.benchmarks;

import static java.util.Objects.requireNonNull;
import static org.apache.commons.text.StringEscapeUtils.escapeXml10;

import java.util.List;
import java.util.Locale;

/** Draws an SVG bar chart of each ratio as a multiple of its minimum target. */
final class RatioChart {
  private static final int LABEL_WIDTH = 560;
  private static final int PIXELS_PER_MULTIPLE = 110;
  private static final int MAX_MULTIPLE = 3;
  private static final int ROW_HEIGHT = 22;

  private RatioChart() {}

  static String renderSvg(List<BenchmarkReport.RatioRow> allRows) {
    List<BenchmarkReport.RatioRow> rows =
        allRows.stream().filter(row -> row.minimum() != null && row.ratio() != null).toList();
    int height = ROW_HEIGHT * (rows.size() + 2);
    StringBuilder svg = new StringBuilder();
    svg.append(
            "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' font-family='sans-serif' font-size='12'>\n"
                .formatted(LABEL_WIDTH + MAX_MULTIPLE * PIXELS_PER_MULTIPLE + 110, height))
        .append("<rect width='100%' height='100%' fill='white'/>\n");
    int y = ROW_HEIGHT;
    for (BenchmarkReport.RatioRow row : rows) {
      double ratio = requireNonNull(row.ratio());
      double minimum = requireNonNull(row.minimum());
      int width = (int) (PIXELS_PER_MULTIPLE * Math.min(MAX_MULTIPLE, ratio / minimum));
      y += ROW_HEIGHT;
      svg.append(
              "<text x='%d' y='%d' text-anchor='end'>%s</text>\n"
                  .formatted(
                      LABEL_WIDTH - 8, y, escapeXml10(row.workload() + " / " + row.baselineName())))
          .append(
              "<rect x='%d' y='%d' width='%d' height='14' fill='%s'/>\n"
                  .formatted(LABEL_WIDTH, y - 11, width, ratio >= minimum ? "#3b7dbf" : "#d9822b"))
          .append(
              String.format(
                  Locale.ROOT,
                  "<text x='%d' y='%d'>%.2f of %.2f</text>%n",
                  LABEL_WIDTH + Math.max(width, PIXELS_PER_MULTIPLE) + 6,
                  y,
                  ratio,
                  minimum));
    }
    return svg.append(
            "<path d='M%d %dV%d' stroke='black'/>\n"
                .formatted(LABEL_WIDTH + PIXELS_PER_MULTIPLE, ROW_HEIGHT + 4, y + 8))
        .append(
            "<text x='%d' y='%d' text-anchor='middle'>minimum</text>\n</svg>\n"
                .formatted(LABEL_WIDTH + PIXELS_PER_MULTIPLE, ROW_HEIGHT))
        .toString();
  }
}
