package dev.bowyer.sdk.internal.spark.v2;

import static scala.jdk.javaapi.CollectionConverters.asJava;
import static scala.jdk.javaapi.CollectionConverters.asScala;

import dev.bowyer.sdk.internal.options.CommonOptions;
import dev.bowyer.sdk.internal.spark.filter.CatalystPredicates;
import dev.bowyer.sdk.internal.spark.task.FileMetadataColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BasePredicate;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.expressions.Predicate$;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.execution.PartitionedFileUtil;
import org.apache.spark.sql.execution.datasources.FileFormat;
import org.apache.spark.sql.execution.datasources.FileStatusWithMetadata;
import org.apache.spark.sql.execution.datasources.PartitionDirectory;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.execution.datasources.PartitioningAwareFileIndex;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;

/**
 * The files of a scan: those that pass its filters on partition columns, the {@code filePathColumn}
 * and {@code _metadata}.
 */
final class FileSelection {
  /** The fields of {@code _metadata} that are equal for all splits of a file. */
  private static final List<String> FILE_FIELDS =
      List.of(
          FileFormat.FILE_PATH(),
          FileFormat.FILE_NAME(),
          FileFormat.FILE_SIZE(),
          FileFormat.FILE_MODIFICATION_TIME());

  private final PartitioningAwareFileIndex index;
  private final CommonOptions options;
  private final boolean hasMetadataColumn;
  private final Seq<Expression> partitionFilters;
  private final Seq<Expression> dataFilters;

  /** Bound to a row of the partition values, followed by {@link #FILE_FIELDS} and the path. */
  private final List<Expression> boundMetadataFilters;

  /**
   * Identifies the selection. Bound expressions hold no attribute ids, and unlike their SQL text
   * they differ whenever their meaning does.
   */
  private final Set<Expression> canonicalFilters;

  private @Nullable List<PartitionDirectory> directories;

  /**
   * Creates the selection. Spark applies {@code dataFilters} to the rows again.
   *
   * @param hasMetadataColumn false if a data column hides {@code _metadata}
   */
  FileSelection(
      PartitioningAwareFileIndex index,
      CommonOptions options,
      boolean hasMetadataColumn,
      Seq<Expression> partitionFilters,
      Seq<Expression> dataFilters) {
    this.index = index;
    this.options = options;
    this.hasMetadataColumn = hasMetadataColumn;
    this.partitionFilters = partitionFilters;
    this.dataFilters = dataFilters;
    this.boundMetadataFilters =
        asJava(dataFilters).stream()
            .map(this::bindColumns)
            .filter(filter -> filter.references().isEmpty())
            .toList();
    this.canonicalFilters =
        Stream.concat(
                asJava(partitionFilters).stream().map(this::bindColumns),
                boundMetadataFilters.stream())
            .map(Expression::canonicalized)
            .collect(Collectors.toSet());
  }

  FileSelection copyWithoutRuntimeFilters() {
    return new FileSelection(index, options, hasMetadataColumn, partitionFilters, dataFilters);
  }

  List<PartitionDirectory> getDirectories() {
    if (directories == null) {
      List<PartitionDirectory> selected =
          asJava(index.listFiles(partitionFilters, asScala(List.<Expression>of()).toSeq()));
      for (Expression filter : boundMetadataFilters) {
        selected = filterFiles(selected, filter);
      }
      directories = selected;
    }
    return directories;
  }

  List<FileStatus> getFiles() {
    return getDirectories().stream()
        .flatMap(directory -> asJava(directory.files()).stream())
        .map(FileStatusWithMetadata::fileStatus)
        .toList();
  }

  long getTotalBytes() {
    return getFiles().stream().mapToLong(FileStatus::getLen).sum();
  }

  /** Applies the result of a join's other side or of a scalar subquery. */
  void applyRuntimeFilter(Predicate predicate) {
    new CatalystPredicates(this::resolveColumn)
        .convert(predicate)
        .ifPresent(filter -> directories = filterFiles(getDirectories(), filter));
  }

  /** Returns whether {@code other} selects the same files from an equal listing. */
  boolean hasEqualFilters(FileSelection other) {
    return canonicalFilters.equals(other.canonicalFilters);
  }

  @Override
  public String toString() {
    List<String> roots =
        asJava(index.rootPaths()).stream().limit(3).map(Objects::toString).toList();
    return "Location: %s, PartitionFilters: %s"
        .formatted(roots, asJava(partitionFilters).stream().map(Expression::sql).toList());
  }

  /** Binds partition columns and file fields. Any other column remains an attribute. */
  private Expression bindColumns(Expression expression) {
    if (expression instanceof Attribute column) {
      return resolveColumn(List.of(column.name())).orElse(expression);
    } else if (expression instanceof GetStructField field
        && field.child() instanceof Attribute column) {
      return resolveColumn(List.of(column.name(), field.extractFieldName())).orElse(expression);
    }
    return expression.mapChildren(this::bindColumns);
  }

  private Optional<Expression> resolveColumn(List<String> path) {
    StructType partitions = index.partitionSchema();
    if (path.size() == 1 && partitions.getFieldIndex(path.get(0)).isDefined()) {
      int ordinal = partitions.fieldIndex(path.get(0));
      return Optional.of(new BoundReference(ordinal, partitions.apply(ordinal).dataType(), true));
    }
    if (path.size() == 1 && options.isFilePathColumn(path.get(0))) {
      return Optional.of(
          new BoundReference(partitions.size() + FILE_FIELDS.size(), DataTypes.StringType, true));
    }
    if (hasMetadataColumn
        && path.size() == 2
        && path.get(0).equals(FileMetadataColumn.NAME)
        && FILE_FIELDS.contains(path.get(1))) {
      return Optional.of(
          new BoundReference(
              partitions.size() + FILE_FIELDS.indexOf(path.get(1)),
              FileMetadataColumn.TYPE.apply(path.get(1)).dataType(),
              true));
    }
    return Optional.empty();
  }

  private static List<PartitionDirectory> filterFiles(
      List<PartitionDirectory> directories, Expression boundFilter) {
    BasePredicate predicate = Predicate$.MODULE$.createInterpreted(boundFilter);
    List<PartitionDirectory> selected = new ArrayList<>();
    for (PartitionDirectory directory : directories) {
      List<FileStatusWithMetadata> files =
          asJava(directory.files()).stream()
              .filter(file -> predicate.eval(createFileRow(file, directory.values())))
              .toList();
      selected.add(new PartitionDirectory(directory.values(), asScala(files).toSeq()));
    }
    return selected;
  }

  private static InternalRow createFileRow(FileStatusWithMetadata status, InternalRow partition) {
    PartitionedFile file =
        PartitionedFileUtil.getPartitionedFile(
            status, status.getPath(), partition, 0, status.getLen());
    Object[] fields =
        Stream.concat(
                FILE_FIELDS.stream().map(name -> FileMetadataColumn.getValue(file, name)),
                Stream.of(FileMetadataColumn.getPathText(file)))
            .toArray();
    return new JoinedRow(partition, new GenericInternalRow(fields));
  }
}
