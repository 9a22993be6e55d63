package dev.bowyer.arinc429.report;

import static java.util.Comparator.naturalOrder;
import static java.util.Comparator.nullsFirst;
import static java.util.stream.Collectors.groupingBy;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;
import static org.apache.spark.sql.functions.when;

import dev.bowyer.arinc429.report.IcdDefinitions.SdiUsage;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/**
 * The scans of the parameters view. They compute the minimum and maximum of each parameter by
 * bucket, list text values, and compare the recorded labels with the ICD.
 */
final class ParameterStatistics {
  /** A point adds up to about 35 bytes to the page. */
  private static final long MAX_POINTS_PER_PAGE = 200_000;

  private static final long MAX_POINTS_PER_SERIES = 10_000;

  /** Identifies a series. {@code sdi} is null if the SDI bits of the label are data. */
  private record SeriesKey(ParameterDefinition definition, BusLabel label, @Nullable Byte sdi) {}

  final long bucketWidth;
  final List<ParameterSeries> series = new ArrayList<>();

  /** The number of words that match no definition, by label. */
  final SortedMap<BusLabel, Long> undefinedWordCounts = new TreeMap<>();

  final List<ParameterDefinition> unseenDefinitions;

  private final IcdDefinitions definitions;
  private final RecordingStatistics recording;
  private final Map<SeriesKey, ParameterSeries> seriesByKey = new HashMap<>();
  private final Set<ParameterDefinition> seenDefinitions = new HashSet<>();

  /** Scans {@code parameters}, which was loaded with {@code includeUndefined}. */
  ParameterStatistics(
      Dataset<Row> parameters,
      IcdDefinitions definitions,
      RecordingStatistics recording,
      AxisLayout layout) {
    this.definitions = definitions;
    this.recording = recording;
    bucketWidth = computeBucketWidth(layout);
    Set<String> textParameterNames = new HashSet<>();
    for (Row row : aggregateBuckets(parameters)) {
      String name = row.getAs("parameter");
      if (name == null) {
        undefinedWordCounts.merge(BusLabel.fromRow(row), row.getAs("word_count"), Long::sum);
        continue;
      }
      findOrCreateSeries(row).addRow(row);
      if (row.<Long>getAs("text_count") > 0 && row.getAs("min_value") == null) {
        textParameterNames.add(name);
      }
    }
    if (!textParameterNames.isEmpty()) {
      aggregateTexts(parameters, textParameterNames)
          .forEach(row -> findOrCreateSeries(row).textValues.addRow(row));
    }
    seriesByKey.values().stream()
        .collect(groupingBy(each -> new SeriesKey(each.definition, each.label, null)))
        .values()
        .forEach(this::addSeriesOfSdis);
    series.sort(
        Comparator.<ParameterSeries>comparingInt(each -> each.definition.index())
            .thenComparing(each -> each.label)
            .thenComparing(each -> each.sdi, nullsFirst(naturalOrder())));
    unseenDefinitions =
        definitions.all.stream().filter(each -> !seenDefinitions.contains(each)).toList();
  }

  /** Versions that differ only in when or path_pattern share a series if their unit is equal. */
  private ParameterSeries findOrCreateSeries(Row row) {
    List<ParameterDefinition> versions = definitions.findVersions(row);
    seenDefinitions.addAll(versions);
    BusLabel label = BusLabel.fromRow(row);
    Byte sdi = definitions.getSdiUsage(label) == SdiUsage.SOURCE ? row.getAs("source_sdi") : null;
    return seriesByKey.computeIfAbsent(
        new SeriesKey(versions.get(0), label, sdi),
        key -> new ParameterSeries(key.definition(), label, sdi));
  }

  /** Adds the series of one definition on one bus. An SDI with only parity errors is no source. */
  private void addSeriesOfSdis(List<ParameterSeries> candidates) {
    ParameterSeries largest =
        candidates.stream()
            .max(Comparator.comparingLong(ParameterSeries::getValidParityCount))
            .orElseThrow();
    List<ParameterSeries> sources = new ArrayList<>(List.of(largest));
    for (ParameterSeries candidate : candidates) {
      if (candidate.equals(largest)) {
        continue;
      }
      if (candidate.getValidParityCount() == 0) {
        largest.addWordCounts(candidate);
      } else {
        sources.add(candidate);
      }
    }
    sources.forEach(source -> source.hasSiblingSdis = sources.size() > 1);
    series.addAll(sources);
  }

  private long computeBucketWidth(AxisLayout layout) {
    long seriesCount = 0;
    for (Map.Entry<BusLabel, WordStatistics> entry : recording.byLabel.entrySet()) {
      boolean hasSources = definitions.getSdiUsage(entry.getKey()) == SdiUsage.SOURCE;
      for (ParameterDefinition definition : definitions.findByLabel(entry.getKey())) {
        seriesCount +=
            hasSources && definition.sdi() == null ? entry.getValue().getSdis().count() : 1;
      }
    }
    long pointCount =
        Math.max(
            1, Math.min(MAX_POINTS_PER_SERIES, MAX_POINTS_PER_PAGE / Math.max(1, seriesCount)));
    return layout.getCoveredLength() / pointCount + 1;
  }

  /** Returns the keys, besides channel, bus and label, that determine the series of a row. */
  private List<Column> createSeriesKeys() {
    // Where the SDI bits are data, grouping by them would only add groups.
    Object[] namesWithSdi =
        definitions.all.stream()
            .filter(definition -> definition.sdi() != null || !definition.hasDataInSdiBits())
            .map(ParameterDefinition::name)
            .toArray();
    Column sdi = when(col("parameter").isin(namesWithSdi), col("sdi")).as("source_sdi");
    return new ArrayList<>(List.of(col("parameter"), col("unit"), col("bus_name"), sdi));
  }

  private List<Row> aggregateBuckets(Dataset<Row> parameters) {
    Column bucket = expr(recording.axis.getBucketSql(recording.total.getExtent(), bucketWidth));
    List<Column> keys = createSeriesKeys();
    keys.add(col("status"));
    keys.add(when(col("parameter").isNotNull(), bucket).as("bucket"));
    return RecordingStatistics.aggregateByLabel(
            parameters,
            keys,
            "count(*) AS word_count",
            "count(text) AS text_count",
            "min(" + recording.axis.positionSql + ") AS first_position",
            "min(value) AS min_value",
            "max(value) AS max_value")
        .collectAsList();
  }

  private List<Row> aggregateTexts(Dataset<Row> parameters, Set<String> names) {
    List<Column> keys = createSeriesKeys();
    keys.add(col("text"));
    String partition = "PARTITION BY channel, bus, label, parameter, unit, bus_name, source_sdi";
    return RecordingStatistics.aggregateByLabel(
            parameters
                .where(col("parameter").isInCollection(names))
                .where("text IS NOT NULL AND value IS NULL"),
            keys,
            "count(*) AS word_count",
            Extent.getAggregateSql(recording.axis) + " AS extent")
        .selectExpr(
            "*",
            "count(*) OVER (" + partition + ") AS distinct_count",
            "row_number() OVER (" + partition + " ORDER BY extent, text) AS rank")
        .where("rank <= " + TextValues.MAX_LISTED_COUNT)
        .collectAsList();
  }
}
