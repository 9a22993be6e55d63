package dev.bowyer.arinc429.report;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.spark.sql.Row;

/** The totals for the words of one label, one bus, one file or the entire input. */
final class WordStatistics {
  /** The aggregates that {@link #addRow} reads, in addition to the extents. */
  static final List<String> AGGREGATES =
      List.of(
          "array(count_if(ssm = 0), count_if(ssm = 1), count_if(ssm = 2), count(*)) AS counts",
          "count_if(NOT parity_ok) AS parity_errors",
          "count_if(format_error) AS format_errors",
          "bit_or(shiftleft(1, sdi)) AS sdi_mask");

  final long[] countsBySsm = new long[4];
  final Map<String, Extent> extentsByFile = new HashMap<>();
  final Map<String, Extent> counterExtentsByFile = new HashMap<>();
  long wordCount;
  long parityErrorCount;
  long formatErrorCount;
  private int sdiMask;

  void addRow(Row row, Axis axis) {
    List<Long> counts = new ArrayList<>(row.getList(row.fieldIndex("counts")));
    wordCount += counts.get(3);
    counts.set(3, counts.get(3) - counts.get(2) - counts.get(1) - counts.get(0));
    for (int ssm = 0; ssm < countsBySsm.length; ssm++) {
      countsBySsm[ssm] += counts.get(ssm);
    }
    parityErrorCount += row.<Long>getAs("parity_errors");
    formatErrorCount += row.<Long>getAs("format_errors");
    sdiMask |= row.<Integer>getAs("sdi_mask");
    String file = RecordingStatistics.getFilePath(row);
    extentsByFile.merge(file, Extent.fromStruct(row.getAs(axis.name())), Extent::merge);
    counterExtentsByFile.merge(
        file, Extent.fromStruct(row.getAs(Axis.COUNTER.name())), Extent::merge);
  }

  Extent getExtent() {
    return extentsByFile.values().stream().reduce(Extent.EMPTY, Extent::merge);
  }

  /**
   * Returns the recorded duration, excluding the time between files. In {@code counterTimedFiles}
   * it is measured with the relative time counter.
   */
  long getRecordedLength(Set<String> counterTimedFiles) {
    return extentsByFile.keySet().stream()
        .map(file ->
            (counterTimedFiles.contains(file) ? counterExtentsByFile : extentsByFile)
                .getOrDefault(file, Extent.EMPTY))
        .mapToLong(Extent::getLength)
        .sum();
  }

  /** Returns the number of intervals between consecutive words of the same file. */
  long getIntervalCount() {
    return extentsByFile.values().stream()
        .mapToLong(extent -> Math.max(0, extent.count() - 1))
        .sum();
  }

  IntStream getSdis() {
    return IntStream.range(0, 4).filter(sdi -> (sdiMask >> sdi & 1) == 1);
  }
}
