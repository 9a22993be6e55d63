package dev.bowyer.arinc429.report;

import static dev.bowyer.arinc429.report.NumberFormats.formatCount;
import static dev.bowyer.arinc429.report.NumberFormats.formatDuration;
import static dev.bowyer.arinc429.report.NumberFormats.formatInteger;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toCollection;
import static org.apache.commons.io.IOUtils.resourceToString;

import com.github.mustachejava.DefaultMustacheFactory;
import dev.bowyer.arinc429.report.DropoutDetector.Dropout;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * Renders the HTML template. Text from input files reaches the page only through the template's
 * escaping.
 *
 * @param counters the counters of the first scan, by name
 * @param channelSection null if no Chapter 10 file has words
 */
record ReportPage(
    RecordingStatistics recording,
    AxisLayout layout,
    HealthSection health,
    Map<String, Long> counters,
    @Nullable ChannelSection channelSection,
    @Nullable IcdSection icdSection) {
  private static final String RESOURCE_ROOT = "dev/bowyer/arinc429/report/";
  private static final String UPLOT_ROOT = "META-INF/resources/webjars/uplot/1.6.30/";

  record Tile(String name, String value, String anchor, boolean isError) {}

  record BusSection(int id, StatisticsRow statistics, int labelCount, List<LabelRow> labels) {}

  record LabelRow(StatisticsRow statistics, String parameterNames) {}

  record FileRow(StatisticsRow statistics, String directory, String length, long from, long to) {}

  /** Returns the main results in one line. */
  String formatSummary() {
    return String.join(
        ", ",
        formatCount(recording.total.wordCount, "word")
            + " on "
            + formatCount(recording.byBus.size(), "bus"),
        formatCount(recording.total.parityErrorCount, "parity error"),
        formatCount(health.detector().dropouts.size(), "drop-out"),
        formatCount(
            channelSection == null ? 0 : channelSection.getMissingPacketCount(), "missing packet"),
        formatCount(health.clockSteps().count, "clock step"),
        formatCount(health.corruptRanges().entryCount, "corrupt range"));
  }

  /** Writes the page, with its scripts and styles inlined. */
  void writeHtml(Writer out) throws IOException {
    Map<String, Object> model = new HashMap<>();
    model.put(
        "style",
        readResource(UPLOT_ROOT + "dist/uPlot.min.css") + readResource(RESOURCE_ROOT + "page.css"));
    model.put("script", readResource(RESOURCE_ROOT + "page.js"));
    model.put("uplotScript", readResource(UPLOT_ROOT + "dist/uPlot.iife.min.js"));
    model.put("uplotLicense", readResource(UPLOT_ROOT + "LICENSE"));
    int otherFileCount = recording.byFile.size() - 1;
    model.put(
        "title",
        new Path(recording.byFile.firstKey()).getName()
            + (otherFileCount == 0 ? "" : " and " + formatCount(otherFileCount, "more file")));
    model.put("axis", recording.axis);
    model.put("layout", layout);
    model.put("total", StatisticsRow.of("", recording.total, List.of(), health));
    model.put("tiles", createTiles());
    model.put("warnings", createWarnings());
    model.put("buses", createBusSections());
    model.put("files", createFileRows());
    health.addToModel(model);
    if (channelSection != null) {
      channelSection.addToModel(model);
    }
    if (icdSection != null) {
      icdSection.addToModel(model);
    }
    new DefaultMustacheFactory(RESOURCE_ROOT).compile("page.mustache").execute(out, model);
  }

  private List<Tile> createTiles() {
    WordStatistics total = recording.total;
    List<Tile> tiles = new ArrayList<>();
    tiles.add(new Tile("Words", formatInteger(total.wordCount), "buses", false));
    if (recording.axis.isTime()) {
      tiles.add(new Tile("Recorded", formatDuration(getRecordedLength(total)), "files", false));
    }
    if (channelSection != null) {
      tiles.add(
          new Tile("Channels", formatInteger(channelSection.getChannelCount()), "channels", false));
    }
    tiles.add(new Tile("Buses", formatInteger(recording.byBus.size()), "buses", false));
    tiles.add(
        new Tile(
            "Labels", formatInteger(countLabels(recording.byLabel.keySet())), "labels", false));
    tiles.add(createErrorTile("Parity errors", total.parityErrorCount, "labels"));
    tiles.add(createErrorTile("Format errors", total.formatErrorCount, "labels"));
    if (recording.axis.isTime()) {
      tiles.add(createErrorTile("Drop-outs", health.detector().dropouts.size(), "drop-outs"));
      tiles.add(createErrorTile("Clock steps", health.clockSteps().count, "clock-steps"));
    }
    if (channelSection != null) {
      tiles.add(
          createErrorTile(
              "Missing packets", channelSection.getMissingPacketCount(), "missing-packets"));
    }
    tiles.add(
        createErrorTile("Corrupt ranges", health.corruptRanges().entryCount, "corrupt-ranges"));
    if (icdSection != null) {
      ParameterStatistics parameters = icdSection.parameters();
      tiles.add(
          createErrorTile(
              "Undefined labels",
              countLabels(parameters.undefinedWordCounts.keySet()),
              "undefined"));
      tiles.add(createErrorTile("Defined, unseen", parameters.unseenDefinitions.size(), "unseen"));
    }
    return tiles;
  }

  private long getRecordedLength(WordStatistics words) {
    return words.getRecordedLength(health.clockSteps().counterTimedFiles);
  }

  /** Counts a label once, on however many buses it is. */
  private static long countLabels(Set<BusLabel> labels) {
    return labels.stream().map(BusLabel::octal).distinct().count();
  }

  private static Tile createErrorTile(String name, long errorCount, String anchor) {
    return new Tile(name, formatInteger(errorCount), anchor, errorCount > 0);
  }

  private List<String> createWarnings() {
    Map<String, Long> counts =
        new TreeMap<>(
            Map.of(
                "Packets before which the recorder overflowed and lost data",
                counters.getOrDefault("overflow_flags", 0L),
                "Files that are truncated, so later words may be missing",
                counters.getOrDefault("cut_off_files", 0L),
                "Time packets that are invalid",
                counters.getOrDefault("invalid_time_packets", 0L),
                "Words without a timestamp, which are counted but not plotted",
                recording.total.wordCount - recording.total.getExtent().count(),
                "Files without ARINC 429 words",
                (long) recording.byFile.size() - recording.total.extentsByFile.size()));
    counts.values().removeIf(count -> count == 0);
    return counts.entrySet().stream()
        .map(entry -> entry.getKey() + ": " + formatInteger(entry.getValue()))
        .toList();
  }

  private List<BusSection> createBusSections() {
    Map<BusId, List<Dropout>> dropoutsByBus =
        health.detector().dropouts.stream().collect(groupingBy(Dropout::bus));
    List<ParameterSeries> allSeries =
        icdSection == null ? List.of() : icdSection.parameters().series;
    Map<BusLabel, Set<String>> parameterNamesByLabel =
        allSeries.stream()
            .collect(
                groupingBy(
                    series -> series.label,
                    mapping(series -> series.definition.name(), toCollection(LinkedHashSet::new))));
    List<BusSection> sections = new ArrayList<>();
    recording.byBus.forEach((bus, busWords) -> {
      List<Dropout> busDropouts = dropoutsByBus.getOrDefault(bus, List.of());
      List<LabelRow> labelRows = new ArrayList<>();
      for (BusLabel label : recording.getLabels(bus)) {
        List<Dropout> labelDropouts =
            busDropouts.stream()
                .filter(dropout -> dropout.sdisByLabel().containsKey(label.octal()))
                .toList();
        WordStatistics labelWords = requireNonNull(recording.byLabel.get(label));
        labelRows.add(
            new LabelRow(
                StatisticsRow.of(label.octal(), labelWords, labelDropouts, health),
                String.join(", ", parameterNamesByLabel.getOrDefault(label, Set.of()))));
      }
      StatisticsRow busRow =
          StatisticsRow.of(recording.formatBusTitle(bus), busWords, busDropouts, health);
      sections.add(new BusSection(sections.size(), busRow, labelRows.size(), labelRows));
    });
    return sections;
  }

  private List<FileRow> createFileRows() {
    List<FileRow> rows = new ArrayList<>();
    recording.byFile.forEach((file, words) -> {
      Path path = new Path(file);
      Extent extent = words.getExtent();
      rows.add(
          new FileRow(
              StatisticsRow.of(path.getName(), words, List.of(), health),
              path.getParent().getName(),
              extent.count() == 0 ? "" : recording.axis.formatLength(getRecordedLength(words)),
              layout.toCoordinate(extent.first()),
              layout.toCoordinate(extent.last())));
    });
    return rows;
  }

  private static String readResource(String name) throws IOException {
    return resourceToString(name, UTF_8, ReportPage.class.getClassLoader());
  }
}
