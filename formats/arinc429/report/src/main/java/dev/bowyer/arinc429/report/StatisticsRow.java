package dev.bowyer.arinc429.report;

import static dev.bowyer.arinc429.report.NumberFormats.formatCount;
import static dev.bowyer.arinc429.report.NumberFormats.formatDecimal;
import static dev.bowyer.arinc429.report.NumberFormats.formatIfNonZero;
import static dev.bowyer.arinc429.report.NumberFormats.formatInteger;
import static dev.bowyer.arinc429.report.NumberFormats.formatPercent;
import static java.util.stream.Collectors.joining;

import dev.bowyer.arinc429.report.DropoutDetector.Dropout;
import java.util.List;
import java.util.stream.IntStream;

/** The formatted table cells for a label, a bus or a file. */
record StatisticsRow(
    String name,
    String wordCount,
    String rate,
    String sdis,
    List<SsmFrequency> ssmFrequencies,
    String parityErrorCount,
    String formatErrorCount,
    String first,
    String last,
    String activitySvgPath,
    String dropoutSvgPath) {
  record SsmFrequency(int value, String percent, String count) {}

  static StatisticsRow of(
      String name, WordStatistics words, List<Dropout> dropouts, HealthSection health) {
    Axis axis = health.recording().axis;
    AxisLayout layout = health.layout();
    long length = words.getRecordedLength(health.clockSteps().counterTimedFiles);
    ActivityBar activityBar = new ActivityBar(layout);
    words.extentsByFile.values().stream()
        .filter(fileExtent -> fileExtent.count() > 0)
        .forEach(fileExtent -> activityBar.addRange(fileExtent.first(), fileExtent.last()));
    ActivityBar dropoutBar = new ActivityBar(layout);
    dropouts.forEach(dropout -> dropoutBar.addRange(dropout.from(), dropout.to()));
    Extent extent = words.getExtent();
    return new StatisticsRow(
        name,
        formatInteger(words.wordCount),
        axis.isTime() && length > 0 ? formatRate(words.getIntervalCount() * 1e6 / length) : "",
        words.getSdis().mapToObj(Integer::toString).collect(joining(" ")),
        IntStream.range(0, words.countsBySsm.length)
            .filter(ssm -> words.countsBySsm[ssm] > 0)
            .mapToObj(ssm -> createSsmFrequency(ssm, words.countsBySsm[ssm], words.wordCount))
            .toList(),
        formatIfNonZero(words.parityErrorCount),
        formatIfNonZero(words.formatErrorCount),
        extent.count() == 0 ? "" : axis.formatPosition(extent.first()),
        extent.count() == 0 ? "" : axis.formatPosition(extent.last()),
        activityBar.toSvgPath(),
        dropoutBar.toSvgPath());
  }

  private static SsmFrequency createSsmFrequency(int ssm, long count, long total) {
    return new SsmFrequency(ssm, formatPercent(count, total), formatCount(count, "word"));
  }

  private static String formatRate(double rate) {
    return rate < 100 ? formatDecimal(rate, 3) : formatInteger(Math.round(rate));
  }
}
