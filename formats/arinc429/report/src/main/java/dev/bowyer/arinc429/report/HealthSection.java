package dev.bowyer.arinc429.report;

import static dev.bowyer.arinc429.report.NumberFormats.formatCount;
import static dev.bowyer.arinc429.report.NumberFormats.formatDuration;
import static dev.bowyer.arinc429.report.NumberFormats.formatInteger;
import static java.util.stream.Collectors.joining;

import dev.bowyer.arinc429.report.DropoutDetector.Dropout;
import java.util.Comparator;
import java.util.Map;
import java.util.Set;

/** The template model for drop-outs, clock steps and corrupt byte ranges. */
record HealthSection(
    RecordingStatistics recording,
    AxisLayout layout,
    DropoutDetector detector,
    ClockSteps clockSteps,
    CorruptRanges corruptRanges) {
  /** The maximum number of rows in each table. The totals include all rows. */
  static final int MAX_LISTED_COUNT = 500;

  record DropoutRow(
      String file, String bus, String labels, String start, String length, long from, long to) {}

  record ClockStepRow(String file, String offset, String time, String size) {}

  record CorruptRangeRow(String file, String offset, String length, String reason) {}

  void addToModel(Map<String, Object> model) {
    addDropouts(model);
    addClockSteps(model);
    addCorruptRanges(model);
  }

  static String formatTruncationNote(long rowCount, String ordering) {
    return rowCount > MAX_LISTED_COUNT
        ? " Only the " + ordering + " " + MAX_LISTED_COUNT + " are listed."
        : "";
  }

  private void addDropouts(Map<String, Object> model) {
    model.put(
        "dropoutCriterion",
        recording.axis.isTime()
            ? "A label, or one SDI of it, was absent for more than %d of its periods, and more than %s.%s"
                .formatted(
                    Timeline.THRESHOLD_PERIOD_COUNT,
                    formatDuration(detector.minGapLength),
                    formatTruncationNote(detector.dropouts.size(), "longest"))
            : "Drop-outs cannot be detected without timestamps.");
    model.put(
        "dropouts",
        detector.dropouts.stream()
            .sorted(Comparator.comparingLong(Dropout::getLength).reversed())
            .limit(MAX_LISTED_COUNT)
            .sorted(Comparator.comparingLong(Dropout::from))
            .map(this::createDropoutRow)
            .toList());
  }

  private void addClockSteps(Map<String, Object> model) {
    model.put("hasClockSteps", clockSteps.count > 0);
    if (clockSteps.count > 0) {
      model.put(
          "clockStepSummary",
          formatCount(clockSteps.count, "step")
              + ". Times are shown as recorded."
              + (clockSteps.steps.size() < clockSteps.count
                  ? " Only steps between Chapter 10 words are listed."
                  : "")
              + formatTruncationNote(clockSteps.steps.size(), "first"));
    }
    model.put(
        "clockSteps",
        clockSteps.steps.stream()
            .limit(MAX_LISTED_COUNT)
            .map(step ->
                new ClockStepRow(
                    recording.formatFileName(step.file()),
                    formatInteger(step.offset()),
                    recording.axis.formatPosition(step.position()),
                    (step.size() < 0 ? "-" : "+") + formatDuration(Math.abs(step.size()))))
            .toList());
  }

  private void addCorruptRanges(Map<String, Object> model) {
    if (corruptRanges.entryCount > 0) {
      model.put(
          "corruptSummary",
          formatCount(corruptRanges.byteCount, "byte")
              + " could not be read."
              + formatTruncationNote(corruptRanges.entryCount, "first"));
    }
    model.put(
        "corruptRanges",
        corruptRanges.firstEntries.stream()
            .map(entry ->
                new CorruptRangeRow(
                    entry.getFileName(),
                    formatInteger(entry.offset()),
                    formatInteger(entry.length()),
                    entry.reason()))
            .toList());
  }

  private DropoutRow createDropoutRow(Dropout dropout) {
    return new DropoutRow(
        recording.formatFileName(dropout.file()),
        recording.formatBusTitle(dropout.bus()),
        formatLabels(dropout),
        recording.axis.formatPosition(dropout.from()),
        formatDuration(dropout.getLength()),
        layout.toCoordinate(dropout.from()),
        layout.toCoordinate(dropout.to()));
  }

  private String formatLabels(Dropout dropout) {
    Map<String, Set<Byte>> sdisByLabel = dropout.sdisByLabel();
    int labelCount = sdisByLabel.size();
    if (labelCount > 1
        && labelCount == recording.getLabels(dropout.bus()).size()
        && sdisByLabel.values().stream().allMatch(Set::isEmpty)) {
      return "all " + labelCount;
    }
    return sdisByLabel.entrySet().stream()
        .map(entry -> entry.getKey() + formatSdis(entry.getValue()))
        .collect(joining(" "));
  }

  private static String formatSdis(Set<Byte> sdis) {
    return sdis.isEmpty()
        ? ""
        : sdis.stream().map(Object::toString).collect(joining(", ", " (SDI ", ")"));
  }
}
