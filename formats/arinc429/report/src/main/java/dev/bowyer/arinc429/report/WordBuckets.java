package dev.bowyer.arinc429.report;

import static java.util.Objects.requireNonNull;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.when;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/**
 * The second scan. It aggregates the first and last time of each label and SDI in short buckets,
 * which needs no sort. A gap that is longer than a bucket lies between two buckets, so its
 * endpoints are exact.
 *
 * <p>In a file with clock steps the time is the relative time counter, so that a step is no gap.
 */
final class WordBuckets {
  private static final long MAX_BUCKET_COUNT = 300_000;
  private static final long MIN_BUCKET_WIDTH_MICROS = 1000;

  /** A longer range without any word is collapsed on the axis. */
  private static final long MAX_DRAWN_GAP_MICROS = 600_000_000;

  record FileLabel(String file, BusLabel label) {}

  /** The bucket width in microseconds. A shorter gap may be missed. */
  final long bucketWidth;

  final Map<FileLabel, LabelTimelines> timelinesByLabel = new HashMap<>();
  final AxisLayout layout;
  private final Map<String, Extent> timeExtentsByFile = new HashMap<>();

  /** Scans the words view, if the words have timestamps. */
  WordBuckets(Dataset<Row> words, RecordingStatistics recording, ClockSteps clockSteps) {
    bucketWidth = Math.max(MIN_BUCKET_WIDTH_MICROS, computeRequiredWidth(recording));
    if (!recording.axis.isTime()) {
      layout = new AxisLayout(List.of(recording.total.getExtent()), 0);
      return;
    }
    List<Extent> positionExtents = new ArrayList<>();
    for (Row row : aggregateBuckets(words, recording, clockSteps)) {
      Extent positions = Extent.fromStruct(row.getAs("extent"));
      Extent times =
          new Extent(
              row.<Long>getAs("first_time"), row.<Long>getAs("last_time"), positions.count());
      String file = RecordingStatistics.getFilePath(row);
      positionExtents.add(positions);
      timeExtentsByFile.merge(file, times, Extent::merge);
      timelinesByLabel
          .computeIfAbsent(new FileLabel(file, BusLabel.fromRow(row)), key -> new LabelTimelines())
          .addBucket(
              row.getAs("valid_sdi"),
              row.<Long>getAs("bucket"),
              new Timeline.Bucket(times, positions.last()));
    }
    long longestFileLength =
        recording.byFile.keySet().stream().mapToLong(recording::getCoveredLength).max().orElse(0);
    layout = new AxisLayout(positionExtents, Math.min(MAX_DRAWN_GAP_MICROS, longestFileLength));
  }

  Extent getTimeExtent(String file) {
    return requireNonNull(timeExtentsByFile.get(file));
  }

  private static long computeRequiredWidth(RecordingStatistics recording) {
    long totalLength = 0;
    for (WordStatistics label : recording.byLabel.values()) {
      totalLength +=
          label.getSdis().count()
              * label.extentsByFile.keySet().stream().mapToLong(recording::getCoveredLength).sum();
    }
    return totalLength / MAX_BUCKET_COUNT;
  }

  private List<Row> aggregateBuckets(
      Dataset<Row> words, RecordingStatistics recording, ClockSteps clockSteps) {
    Axis axis = recording.axis;
    Column usesCounter = col("file").isInCollection(clockSteps.counterTimedUris);
    Column time =
        when(usesCounter, expr(Axis.COUNTER.positionSql)).otherwise(expr(axis.positionSql));
    // Splits the bucket that contains a step, whose positions would otherwise span the step.
    Column skewSeconds =
        when(usesCounter, expr(ClockSteps.getSkewSql(axis) + " div 1000000")).otherwise(lit(0));
    return RecordingStatistics.aggregateByLabel(
            words
                .withColumn("file", recording.fileColumn)
                .where(axis.positionSql + " IS NOT NULL")
                .withColumn("time", time),
            List.of(
                col("file"),
                when(col("parity_ok"), col("sdi")).as("valid_sdi"),
                expr("time div " + bucketWidth + "L AS bucket"),
                skewSeconds.as("skew_seconds")),
            Extent.getAggregateSql(axis) + " AS extent",
            "min(time) AS first_time",
            "max(time) AS last_time")
        .collectAsList();
  }
}
