package dev.bowyer.sdk.internal.spark.v2;

import static java.util.stream.Collectors.toSet;
import static scala.jdk.javaapi.CollectionConverters.asJava;

import dev.bowyer.sdk.internal.spark.plan.ColumnValidator;
import dev.bowyer.sdk.internal.spark.plan.ListingValidator;
import dev.bowyer.sdk.internal.spark.plan.OutputPathValidator;
import dev.bowyer.sdk.internal.spark.plan.ScanPlanner;
import dev.bowyer.sdk.internal.spark.task.FileMetadataColumn;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.spark.deploy.SparkHadoopUtil;
import org.apache.spark.sql.connector.catalog.MetadataColumn;
import org.apache.spark.sql.connector.catalog.SupportsMetadataColumns;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.WriteBuilder;
import org.apache.spark.sql.execution.datasources.FileFormat;
import org.apache.spark.sql.execution.datasources.v2.FileTable;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.collection.immutable.Seq;

/** The files of one {@code load()}. Equal tables have equal rows, so they share Spark's cache. */
public final class SparkTable extends FileTable implements SupportsMetadataColumns {
  private final ScanPlanner planner;
  private final String name;

  public SparkTable(
      ScanPlanner planner, String name, Seq<String> paths, @Nullable StructType userSchema) {
    super(planner.session(), planner.givenOptions(), paths, Option.apply(userSchema));
    this.planner = planner;
    this.name = name;
    AggregatePushDownRule.install(planner.session());
    OutputPathValidator.validateOutputPaths(planner, asJava(paths));
    ListingValidator validator = new ListingValidator(planner);
    validator.validateNoSkippedFiles(fileIndex());
    asJava(paths).stream()
        .map(Path::new)
        .filter(path -> !SparkHadoopUtil.get().isGlobPath(path))
        .forEach(validator::validateNotHidden);
    ColumnValidator columns = new ColumnValidator(planner);
    columns.validateTimeZone(fileIndex().partitionSchema());
    columns.validatePartitionColumns(fileIndex(), dataSchema());
    if (userSchema != null) {
      columns.validateGivenSchema(dataSchema(), asJava(fileIndex().allFiles()));
    }
  }

  public static UnsupportedOperationException createReadOnlyError(String formatName) {
    return new UnsupportedOperationException(
        formatName + " can only be read. Write the rows in another format, such as Parquet.");
  }

  ScanPlanner planner() {
    return planner;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public String formatName() {
    return planner.format().shortName();
  }

  @Override
  public Class<? extends FileFormat> fallbackFileFormat() {
    return planner.format().getClass().asSubclass(FileFormat.class);
  }

  @Override
  public Set<TableCapability> capabilities() {
    return Set.of(TableCapability.BATCH_READ);
  }

  @Override
  public Option<StructType> inferSchema(Seq<FileStatus> files) {
    return Option.apply(planner.inferSchema(asJava(files)));
  }

  @Override
  public MetadataColumn[] metadataColumns() {
    return new MetadataColumn[] {new FileMetadataColumn()};
  }

  @Override
  public ScanBuilder newScanBuilder(CaseInsensitiveStringMap ignored) {
    return new SparkScanBuilder(this);
  }

  @Override
  public WriteBuilder newWriteBuilder(LogicalWriteInfo info) {
    throw createReadOnlyError(formatName());
  }

  /** The listing counts too: a cache must not hide files that arrived before a later load. */
  @Override
  public boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof SparkTable table
            && planner.format().equals(table.planner.format())
            && fileIndex().rootPaths().equals(table.fileIndex().rootPaths())
            && planner.givenOptions().equals(table.planner.givenOptions())
            && planner.options().common().equals(table.planner.options().common())
            && planner.options().sideFileDigests().equals(table.planner.options().sideFileDigests())
            && schema().equals(table.schema())
            && getFileVersions().equals(table.getFileVersions()));
  }

  @Override
  public int hashCode() {
    return planner.givenOptions().hashCode();
  }

  private Set<List<?>> getFileVersions() {
    return asJava(fileIndex().allFiles()).stream()
        .<List<?>>map(file -> List.of(file.getPath(), file.getLen(), file.getModificationTime()))
        .collect(toSet());
  }
}
