package dev.bowyer.sdk.internal.spark.plan;

import java.io.Serializable;
import java.util.stream.Stream;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * The columns of a scan.
 *
 * @param data the table's columns that come from the files, whether selected or not
 * @param partitions the columns of each file's partition values
 * @param output the columns of the batches: some of both, and possibly the {@code filePathColumn}
 *     and {@code _metadata}
 */
public record ScanSchema(StructType data, StructType partitions, StructType output)
    implements Serializable {

  public static StructType concat(StructType first, StructType second) {
    return new StructType(
        Stream.concat(Stream.of(first.fields()), Stream.of(second.fields()))
            .toArray(StructField[]::new));
  }
}
