package dev.bowyer.sdk.internal.spark.v1;

import static scala.jdk.javaapi.CollectionConverters.asJava;
import static scala.jdk.javaapi.CollectionConverters.asScala;

import dev.bowyer.sdk.internal.spark.plan.ColumnValidator;
import dev.bowyer.sdk.internal.spark.plan.ListingValidator;
import dev.bowyer.sdk.internal.spark.plan.PinnedOptions;
import dev.bowyer.sdk.internal.spark.plan.ScanPlanner;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.connector.read.streaming.ReadLimit;
import org.apache.spark.sql.connector.read.streaming.SupportsTriggerAvailableNow;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.InMemoryFileIndex;
import org.apache.spark.sql.execution.datasources.LogicalRelation;
import org.apache.spark.sql.execution.datasources.LogicalRelation$;
import org.apache.spark.sql.execution.datasources.PartitioningAwareFileIndex;
import org.apache.spark.sql.execution.streaming.Offset;
import org.apache.spark.sql.execution.streaming.Source;
import org.apache.spark.sql.types.StructType;
import scala.Option;

/**
 * Spark's {@code FileStreamSource}, with its options and checkpoint format, and with defaults that
 * lose no file: it has no maximum file age, validates its listings, and reads side files once.
 */
public final class FileStream implements Source, SupportsTriggerAvailableNow {
  /** Validation needs its own listing, so it is limited to this fraction of the stream's time. */
  private static final double MAX_VALIDATION_SHARE = 0.1;

  private final ScanPlanner planner;
  private final StreamSchema schema;
  private final ListingValidator validator;
  private final PinnedOptions pinnedOptions;
  private final Source delegate;
  private long nextValidationNanos = System.nanoTime();

  public FileStream(
      ScanPlanner planner, StreamSchema schema, String providerName, String metadataPath) {
    this.planner = planner;
    this.schema = schema;
    this.validator = new ListingValidator(planner);
    this.pinnedOptions = new PinnedOptions(planner.options());
    Map<String, String> options = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    options.putAll(planner.givenOptions().asCaseSensitiveMap());
    options.putIfAbsent("maxFileAge", Long.MAX_VALUE + "ms");
    options.put(PinnedOptions.KEY_OPTION, pinnedOptions.key());
    try {
      this.delegate =
          (Source)
              findSparkSourceClass()
                  .getConstructors()[0]
                  .newInstance(
                      planner.session(),
                      schema.path(),
                      providerName,
                      schema.getAllColumns(),
                      asScala(List.of(schema.partitions().fieldNames())).toSeq(),
                      metadataPath,
                      ScanPlanner.toScalaMap(options));
    } catch (ReflectiveOperationException e) {
      pinnedOptions.close();
      throw ExceptionUtils.asRuntimeException(e.getCause() == null ? e : e.getCause());
    }
  }

  @Override
  public org.apache.spark.sql.connector.read.streaming.Offset latestOffset(
      org.apache.spark.sql.connector.read.streaming.Offset start, ReadLimit limit) {
    validateListingIfDue();
    return ((SupportsTriggerAvailableNow) delegate).latestOffset(start, limit);
  }

  @Override
  public Dataset<Row> getBatch(Option<Offset> start, Offset end) {
    Dataset<Row> batch = delegate.getBatch(start, end);
    LogicalRelation plan = (LogicalRelation) batch.queryExecution().logical();
    HadoopFsRelation relation = (HadoopFsRelation) plan.relation();
    if (relation.location() instanceof PartitioningAwareFileIndex index) {
      Optional<Path> strayFile = findStrayFile(index);
      if (strayFile.isPresent()) {
        if (!planner.givenOptions().containsKey(ListingValidator.RECURSIVE_OPTION)) {
          throw ListingValidator.createSkippedFileError(strayFile.get());
        }
        return replaceFiles(relation, List.of());
      }
      validateBatch(index, relation);
      // Spark repeats every file of a micro-batch once for each path with a glob character.
      List<Path> files = asJava(index.rootPaths()).stream().distinct().toList();
      if (files.size() < index.rootPaths().size()) {
        return replaceFiles(relation, files);
      }
    }
    return batch;
  }

  private Dataset<Row> replaceFiles(HadoopFsRelation relation, List<Path> files) {
    SparkSession session = (SparkSession) relation.sparkSession();
    InMemoryFileIndex index = FileListings.list(session, files, relation.options(), schema());
    HadoopFsRelation replacement =
        new HadoopFsRelation(
            index,
            relation.partitionSchema(),
            relation.dataSchema(),
            relation.bucketSpec(),
            relation.fileFormat(),
            relation.options(),
            session);
    return org.apache.spark.sql.classic.Dataset.ofRows(
        session, LogicalRelation$.MODULE$.apply(replacement, /* isStreaming= */ true));
  }

  @Override
  public void prepareForTriggerAvailableNow() {
    ((SupportsTriggerAvailableNow) delegate).prepareForTriggerAvailableNow();
  }

  @Override
  public ReadLimit getDefaultReadLimit() {
    return ((SupportsTriggerAvailableNow) delegate).getDefaultReadLimit();
  }

  @Override
  public StructType schema() {
    return delegate.schema();
  }

  @Override
  public Option<Offset> getOffset() {
    return delegate.getOffset();
  }

  @Override
  public void commit(Offset end) {
    delegate.commit(end);
  }

  @Override
  public void stop() {
    pinnedOptions.close();
    delegate.stop();
  }

  @Override
  public String toString() {
    return delegate.toString();
  }

  /** A skipped file never enters the checkpoint, so detecting it late loses nothing. */
  private void validateListingIfDue() {
    long start = System.nanoTime();
    if (start - nextValidationNanos >= 0
        && !planner.givenOptions().containsKey(ListingValidator.RECURSIVE_OPTION)) {
      validator.validateNoSkippedFiles(
          FileListings.listGlob(planner, new Path(schema.path()), null));
      nextValidationNanos = start + (long) ((System.nanoTime() - start) / MAX_VALIDATION_SHARE);
    }
  }

  /** Returns a file of a partitioned stream's batch, if none of them is in a partition. */
  private Optional<Path> findStrayFile(PartitioningAwareFileIndex index) {
    // Under a glob, Spark finds no partition values for any file unless basePath is set.
    boolean findsPartitions =
        !FileListings.isGlob(new Path(schema.path()))
            || planner.givenOptions().containsKey("basePath");
    return findsPartitions && !schema.partitions().isEmpty() && index.partitionSchema().isEmpty()
        ? ListingValidator.getDataFiles(index).findFirst()
        : Optional.empty();
  }

  /** Spark maps a batch's columns to the stream's by position. */
  private void validateBatch(PartitioningAwareFileIndex index, HadoopFsRelation relation) {
    Path file = ListingValidator.getDataFiles(index).findFirst().orElse(null);
    if (file == null) {
      return;
    }
    validator.validateNoSkippedFiles(index);
    new ColumnValidator(planner).validatePartitionColumns(index, relation.dataSchema());
    String[] partitions = index.partitionSchema().fieldNames();
    if (!haveEqualNames(partitions, relation.partitionSchema().fieldNames())
        || !haveEqualNames(relation.schema().fieldNames(), schema().fieldNames())) {
      throw new IllegalArgumentException(
          ("%s has the partition columns %s, but the stream was loaded with %s. Load and start the"
                  + " stream again (for a glob, with the option basePath), or set the option recursiveFileLookup=true to read all files"
                  + " without partition columns.")
              .formatted(file, List.of(partitions), List.of(schema.partitions().fieldNames())));
    }
  }

  private static boolean haveEqualNames(String[] left, String[] right) {
    return Arrays.equals(left, right, String.CASE_INSENSITIVE_ORDER);
  }

  private static Class<?> findSparkSourceClass() throws ClassNotFoundException {
    try {
      return Class.forName("org.apache.spark.sql.execution.streaming.runtime.FileStreamSource");
    } catch (ClassNotFoundException beforeSpark41) {
      return Class.forName("org.apache.spark.sql.execution.streaming.FileStreamSource");
    }
  }
}
