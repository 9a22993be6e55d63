package dev.bowyer.parquet.internal;

import dev.bowyer.parquet.StagingDirectory;
import java.io.IOException;
import java.net.URI;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.lib.output.FileOutputCommitter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.command.CreateDataSourceTableAsSelectCommand;
import org.apache.spark.sql.types.StructType;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import scala.collection.immutable.Map;

/** Applies the save mode, writes the rows in a staging directory, and publishes them. */
public final class SaveCommand {
  private static final Logger LOG = LoggerFactory.getLogger(SaveCommand.class);

  private SaveCommand() {}

  public static void save(Dataset<Row> rows, SaveMode mode, Map<String, String> parameters)
      throws IOException {
    rejectCatalogTable(rows.sparkSession());
    WriteOptions options = WriteOptions.parse(rows, mode, parameters);
    Configuration conf = rows.sparkSession().sessionState().newHadoopConfWithOptions(parameters);
    FileSystem fileSystem = options.path().getFileSystem(conf);
    Path target = fileSystem.makeQualified(options.path());
    Path marker = new Path(target, FileOutputCommitter.SUCCEEDED_FILE_NAME);
    boolean targetExisted = fileSystem.exists(target);
    if (targetExisted) {
      if (mode == SaveMode.Ignore) {
        return;
      }
      checkWritable(rows, target, mode);
    }
    try (StagingDirectory staging =
        new StagingDirectory(fileSystem, target, mode == SaveMode.Append)) {
      Path staged = staging.getPath("output");
      writeRows(rows, staged, options, conf);
      // An object store renames file by file, so the marker is created after all of them.
      fileSystem.delete(new Path(staged, FileOutputCommitter.SUCCEEDED_FILE_NAME), false);
      if (mode != SaveMode.Append && !targetExisted && fileSystem.exists(marker)) {
        throw new IOException(
            "Cannot write %s: another job has written it meanwhile. Specify another path."
                .formatted(target));
      }
      staging.publish(staged);
    }
    if (conf.getBoolean(FileOutputCommitter.SUCCESSFUL_JOB_OUTPUT_DIR_MARKER, true)) {
      fileSystem.create(marker).close();
    }
    rows.sparkSession().catalog().refreshByPath(target.toString());
  }

  private static void writeRows(
      Dataset<Row> rows, Path directory, WriteOptions options, Configuration conf)
      throws IOException {
    StructType schema = rows.schema();
    String unsupported =
        NativeWriter.supportsCodec(options.codec())
            ? ArrowSchemas.findUnsupportedColumn(schema)
            : "compression=" + options.codec();
    if (unsupported == null) {
      QueryWriter.write(rows, options, new WriteJob(rows.sparkSession(), conf, directory));
      return;
    }
    LOG.warn(
        "Writing {} with Spark's slower Parquet writer, because the columnar writer does not support {}.",
        options.path(),
        unsupported);
    rows.write()
        .options(options.hadoopOptions())
        .option("compression", options.codec())
        .partitionBy(options.partitionColumns().toArray(String[]::new))
        .parquet(directory.toString());
  }

  /** Spark would record this source as the table's format, and then could not read the table. */
  private static void rejectCatalogTable(SparkSession session) {
    String executionId = session.sparkContext().getLocalProperty(SQLExecution.EXECUTION_ID_KEY());
    QueryExecution command =
        executionId == null ? null : SQLExecution.getQueryExecution(Long.parseLong(executionId));
    if (command != null
        && command.analyzed() instanceof CreateDataSourceTableAsSelectCommand create) {
      throw new IllegalArgumentException(
          "Cannot create table %s with bowyer-parquet. Call save(path), then CREATE TABLE ... USING parquet LOCATION 'path'."
              .formatted(create.table().identifier()));
    }
  }

  private static void checkWritable(Dataset<Row> rows, Path target, SaveMode mode) {
    if (mode == SaveMode.ErrorIfExists) {
      throw new IllegalArgumentException(
          "Cannot write %s: it already exists. Specify another path, or mode(\"overwrite\") or mode(\"append\")."
              .formatted(target));
    }
    if (mode == SaveMode.Overwrite) {
      for (String input : rows.inputFiles()) {
        if ((new Path(URI.create(input)) + "/").startsWith(target + "/")) {
          throw new IllegalArgumentException(
              "Cannot overwrite %s: the query reads %s. Specify another path."
                  .formatted(target, input));
        }
      }
    }
  }
}
