package dev.bowyer.parquet;

import dev.bowyer.parquet.internal.SaveCommand;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SQLContext;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.sources.BaseRelation;
import org.apache.spark.sql.sources.CreatableRelationProvider;
import org.apache.spark.sql.sources.DataSourceRegister;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import scala.collection.immutable.Map;

/**
 * The data source {@code bowyer-parquet}, which writes Parquet one column at a time. Spark's own
 * {@code parquet} source reads the output.
 *
 * <pre>{@code
 * rows.write().format("bowyer-parquet").save("lake/words");
 * }</pre>
 */
public final class ParquetSource implements CreatableRelationProvider, DataSourceRegister {
  /** The name to pass to {@code format}. */
  public static final String NAME = "bowyer-parquet";

  @Override
  public String shortName() {
    return NAME;
  }

  /** Spark's writer receives, and validates, a schema that the columnar writer cannot encode. */
  @Override
  public boolean supportsDataType(DataType type) {
    return true;
  }

  @Override
  public BaseRelation createRelation(
      SQLContext context, SaveMode mode, Map<String, String> options, Dataset<Row> rows) {
    try {
      SaveCommand.save(rows, mode, options);
    } catch (IOException e) {
      throw new UncheckedIOException(e.getMessage(), e);
    }
    return new BaseRelation() {
      @Override
      public SQLContext sqlContext() {
        return context;
      }

      @Override
      public StructType schema() {
        return rows.schema();
      }
    };
  }
}
