package dev.bowyer.arinc429.report;

import static dev.bowyer.arinc429.report.NumberFormats.formatCount;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.mapping;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * The template model for the sections that need an ICD: the plots, the ground track, and the
 * differences between the ICD and the recording.
 */
record IcdSection(
    RecordingStatistics recording,
    AxisLayout layout,
    ParameterStatistics parameters,
    String icdPath) {
  record UndefinedRow(String bus, String labels) {}

  record Plot(
      ParameterDefinition definition,
      String address,
      String bus,
      String wordCount,
      String invalidCounts,
      String summary,
      String points,
      boolean isTimeOfDay,
      List<TextValues.TextRow> texts,
      String role) {
    boolean hasTexts() {
      return !texts.isEmpty();
    }
  }

  void addToModel(Map<String, Object> model) {
    model.put("icd", new Path(icdPath).getName());
    model.put("bucketWidth", recording.axis.formatLength(parameters.bucketWidth));
    GroundTrack track = GroundTrack.findTrack(parameters.series).orElse(null);
    if (track != null) {
      model.put(
          "track",
          track.formatNames() + ", " + recording.formatBusTitle(track.latitude().label.bus()));
    }
    model.put(
        "plots",
        parameters.series.stream()
            .map(series -> createPlot(series, track))
            .sorted(Comparator.comparing(plot -> plot.points().isEmpty() && !plot.hasTexts()))
            .toList());
    Map<BusId, String> undefinedLabelsByBus =
        parameters.undefinedWordCounts.keySet().stream()
            .collect(
                groupingBy(BusLabel::bus, TreeMap::new, mapping(BusLabel::octal, joining(" "))));
    model.put(
        "undefined",
        undefinedLabelsByBus.entrySet().stream()
            .map(entry ->
                new UndefinedRow(recording.formatBusTitle(entry.getKey()), entry.getValue()))
            .toList());
    long wordCount =
        parameters.undefinedWordCounts.values().stream().mapToLong(Long::longValue).sum();
    model.put(
        "undefinedSummary", wordCount == 0 ? "" : formatCount(wordCount, "word") + " in total.");
    model.put("unseen", parameters.unseenDefinitions);
  }

  private Plot createPlot(ParameterSeries series, @Nullable GroundTrack track) {
    boolean hasValues = series.streamValidPoints().findAny().isPresent();
    return new Plot(
        series.definition,
        series.formatAddress(),
        recording.formatBusTitle(series.label.bus()),
        formatCount(series.getWordCount(), "word"),
        series.formatInvalidCounts(),
        hasValues
            ? series.formatRange()
            : series.textValues.isEmpty() ? "" : series.textValues.formatSummary(),
        hasValues ? series.encodePoints(layout) : "",
        series.isTimeOfDay(),
        series.textValues.createRows(recording.axis),
        track == null ? "" : track.getRole(series));
  }
}
