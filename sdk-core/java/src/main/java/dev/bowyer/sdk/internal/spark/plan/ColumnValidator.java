package dev.bowyer.sdk.internal.spark.plan;

import static scala.jdk.javaapi.CollectionConverters.asJava;

import dev.bowyer.sdk.internal.options.CommonOptions;
import java.util.Collection;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.spark.sql.execution.datasources.PartitioningAwareFileIndex;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** Validates a table's columns against its files, its partition directories and its options. */
public final class ColumnValidator {
  private final ScanPlanner planner;

  public ColumnValidator(ScanPlanner planner) {
    this.planner = planner;
  }

  /** Validates a schema that Spark did not infer from {@code files}, and the format's options. */
  public void validateGivenSchema(StructType dataSchema, Collection<FileStatus> files) {
    planner.validateSchema(dataSchema);
    if (planner.fixedSchema().isEmpty()) {
      new SchemaInference(planner, files).validateSchema(planner.getContentColumns(dataSchema));
    }
  }

  /** Rejects a schema that lacks the {@code filePathColumn}, or has another type for it. */
  void validateFilePathColumn(StructType dataSchema) {
    CommonOptions common = planner.options().common();
    List<DataType> types =
        Stream.of(dataSchema.fields())
            .filter(column -> common.isFilePathColumn(column.name()))
            .map(StructField::dataType)
            .distinct()
            .toList();
    if (common.filePathColumn() != null && !types.equals(List.of(DataTypes.StringType))) {
      throw new IllegalArgumentException(
          ("Invalid schema for %s: option filePathColumn is '%s', but the schema has no STRING column"
                  + " with that name. Add one, or remove the option.")
              .formatted(planner.format().shortName(), common.filePathColumn()));
    }
  }

  /** Rejects a partition column with the name of a decoded column, which Spark would replace. */
  public void validatePartitionColumns(PartitioningAwareFileIndex index, StructType dataSchema) {
    if (index.partitionSchema().isEmpty()) {
      return;
    }
    planner
        .options()
        .common()
        .validateFilePathColumn(index.partitionSchema().fieldNames(), "a partition column");
    // Spark has removed the partition columns from a schema that the user gave.
    StructType decoded =
        planner
            .fixedSchema()
            .or(() -> new SchemaInference(planner, asJava(index.allFiles())).findFirstSchema())
            .orElse(dataSchema);
    validatePartitionNames(
        ScanSchema.concat(decoded, dataSchema),
        index.partitionSchema(),
        planner.sqlConf().caseSensitiveAnalysis(),
        () ->
            "that %s decodes%s"
                .formatted(
                    planner.format().shortName(),
                    ListingValidator.getDataFiles(index)
                        .findFirst()
                        .map(file -> " from " + file)
                        .orElse("")));
  }

  /** Rejects a name in both schemas. {@code origin} says where the decoded columns come from. */
  public static void validatePartitionNames(
      StructType decoded, StructType partitions, boolean caseSensitive, Supplier<String> origin) {
    for (String column : decoded.fieldNames()) {
      for (String partition : partitions.fieldNames()) {
        if (caseSensitive ? partition.equals(column) : partition.equalsIgnoreCase(column)) {
          throw new IllegalArgumentException(
              ("The partition directories %s=... would replace the column %s %s."
                      + " Rename the directories, or set the option recursiveFileLookup=true to"
                      + " read the files without partition columns.")
                  .formatted(partition, column, origin.get()));
        }
      }
    }
  }

  /** Rejects Spark's {@code timeZone} where it has no effect and the user means the format's. */
  public void validateTimeZone(StructType partitions) {
    CaseInsensitiveStringMap given = planner.givenOptions();
    if (given.containsKey("timeZone")
        && planner.format().options().stream()
            .anyMatch(option -> option.name().equals("recordedTimeZone"))
        && !given.containsKey("modifiedBefore")
        && !given.containsKey("modifiedAfter")
        && Stream.of(partitions.fields())
            .noneMatch(column -> column.dataType() instanceof TimestampType)) {
      throw new IllegalArgumentException(
          ("Option timeZone is '%s', but it applies only to timestamp partition columns, modifiedBefore and"
                  + " modifiedAfter. For recorded times without an offset, set recordedTimeZone instead.")
              .formatted(given.get("timeZone")));
    }
  }
}
