package dev.bowyer.sdk.internal.spark.v1;

import static scala.jdk.javaapi.CollectionConverters.asJava;

import dev.bowyer.sdk.internal.spark.plan.ColumnValidator;
import dev.bowyer.sdk.internal.spark.plan.ListingValidator;
import dev.bowyer.sdk.internal.spark.plan.OutputPathValidator;
import dev.bowyer.sdk.internal.spark.plan.ScanPlanner;
import dev.bowyer.sdk.internal.spark.plan.ScanSchema;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.collections4.map.AbstractReferenceMap.ReferenceStrength;
import org.apache.commons.collections4.map.ReferenceIdentityMap;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.execution.datasources.InMemoryFileIndex;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.Option;

/** The path and the columns of a stream, as they were when it was loaded. */
public record StreamSchema(String path, StructType data, StructType partitions) {
  /**
   * Spark asks for the schema at {@code load()} and creates the source at each {@code start()}, on
   * different provider instances. Only the options object is common to both calls.
   */
  private static final Map<Object, StreamSchema> BY_OPTIONS =
      Collections.synchronizedMap(
          new ReferenceIdentityMap<>(ReferenceStrength.WEAK, ReferenceStrength.HARD));

  /** Returns the schema for the stream with this {@code options} object, inferring it once. */
  public static StreamSchema resolve(
      Object options, ScanPlanner planner, Option<StructType> userSchema) {
    StreamSchema schema = BY_OPTIONS.get(options);
    if (schema == null) {
      schema = infer(planner, userSchema.isDefined() ? userSchema.get() : null);
      BY_OPTIONS.put(options, schema);
    }
    return schema;
  }

  public StructType getAllColumns() {
    return ScanSchema.concat(data, partitions);
  }

  private static StreamSchema infer(ScanPlanner planner, @Nullable StructType userSchema) {
    String path = planner.givenOptions().get("path");
    if (path == null) {
      throw new IllegalArgumentException("A stream needs a directory or a glob: call load(path).");
    }
    ListingValidator validator = new ListingValidator(planner);
    if (!FileListings.isGlob(new Path(path))) {
      validator.validateExists(new Path(path), "");
    }
    OutputPathValidator.validateOutputPaths(planner, List.of(path));
    InMemoryFileIndex index = FileListings.listGlob(planner, new Path(path), userSchema);
    validator.validateNoSkippedFiles(index);

    StructType partitions = index.partitionSchema();
    StructType data =
        userSchema == null
            ? planner.inferSchema(asJava(index.allFiles()))
            : removePartitionColumns(userSchema, partitions, planner);
    if (data == null) {
      throw new IllegalArgumentException(
          ("Cannot infer the schema of a %s stream, because %s has no files yet."
                  + " Add a file, or give a schema.")
              .formatted(planner.format().shortName(), path));
    }
    ColumnValidator columns = new ColumnValidator(planner);
    columns.validateTimeZone(partitions);
    columns.validatePartitionColumns(index, data);
    return new StreamSchema(path, data.asNullable(), partitions);
  }

  private static StructType removePartitionColumns(
      StructType schema, StructType partitions, ScanPlanner planner) {
    boolean caseSensitive = planner.sqlConf().caseSensitiveAnalysis();
    return new StructType(
        Stream.of(schema.fields())
            .filter(column ->
                Stream.of(partitions.fieldNames())
                    .noneMatch(
                        caseSensitive ? column.name()::equals : column.name()::equalsIgnoreCase))
            .toArray(StructField[]::new));
  }
}
