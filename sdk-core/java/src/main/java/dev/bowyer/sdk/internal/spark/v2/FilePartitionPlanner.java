package dev.bowyer.sdk.internal.spark.v2;

import static scala.jdk.javaapi.CollectionConverters.asJava;
import static scala.jdk.javaapi.CollectionConverters.asScala;

import dev.bowyer.sdk.internal.spark.plan.ScanPlanner;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.spark.sql.execution.PartitionedFileUtil;
import org.apache.spark.sql.execution.datasources.FilePartition;
import org.apache.spark.sql.execution.datasources.FileStatusWithMetadata;
import org.apache.spark.sql.execution.datasources.PartitionDirectory;
import org.apache.spark.sql.execution.datasources.PartitionedFile;

/** Assigns the files of a scan to tasks. */
final class FilePartitionPlanner {
  private static final int MAX_BALANCED_WAVES = 8;

  private FilePartitionPlanner() {}

  /**
   * Splits large files and packs small ones together, as Spark's own file sources do. In a job with
   * few waves of tasks the splits are balanced, as cores would otherwise idle in the last wave.
   */
  static FilePartition[] planPartitions(ScanPlanner planner, FileSelection files) {
    List<PartitionDirectory> directories = files.getDirectories();
    // Spark's result is 0 if openCostInBytes is 0 and there are fewer bytes than cores.
    long maxSplitBytes =
        Math.max(1, FilePartition.maxSplitBytes(planner.session(), asScala(directories).toSeq()));
    long openCost = planner.sqlConf().filesOpenCostInBytes();
    long fileCount = directories.stream().mapToLong(directory -> directory.files().size()).sum();
    long totalCost = files.getTotalBytes() + openCost * fileCount;
    int parallelism = planner.getParallelism();
    long waves = ceilDiv(totalCost / parallelism, maxSplitBytes);
    boolean balance = maxSplitBytes > openCost && waves >= 1 && waves <= MAX_BALANCED_WAVES;
    if (balance) {
      maxSplitBytes = Math.min(maxSplitBytes, ceilDiv(totalCost, waves * parallelism));
    }
    List<PartitionedFile> splits = new ArrayList<>();
    for (PartitionDirectory directory : directories) {
      for (FileStatusWithMetadata file : asJava(directory.files())) {
        boolean splittable = planner.isSplittable(file.getPath());
        long splitCount = Math.max(1, ceilDiv(file.getLen(), maxSplitBytes));
        long splitBytes = balance ? Math.max(1, ceilDiv(file.getLen(), splitCount)) : maxSplitBytes;
        splits.addAll(
            asJava(
                PartitionedFileUtil.splitFiles(
                    file, file.getPath(), splittable, splitBytes, directory.values())));
      }
    }
    splits.sort(Comparator.comparingLong(PartitionedFile::length).reversed());
    return asJava(
            FilePartition.getFilePartitions(
                planner.session(), asScala(splits).toSeq(), maxSplitBytes))
        .toArray(new FilePartition[0]);
  }

  /** {@code Math.ceilDiv} needs Java 18. */
  private static long ceilDiv(long dividend, long divisor) {
    return -Math.floorDiv(-dividend, divisor);
  }
}
