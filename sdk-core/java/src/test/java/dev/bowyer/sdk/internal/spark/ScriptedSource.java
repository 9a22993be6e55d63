package dev.bowyer.sdk.internal.spark;

import dev.bowyer.sdk.BowyerSource;
import dev.bowyer.sdk.FormatReader;
import dev.bowyer.sdk.Options;
import dev.bowyer.sdk.ReadRequest;
import dev.bowyer.sdk.ReadTask;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.spark.sql.DataFrameReader;

/** A format whose batches the running test scripts. Tasks share the test's JVM. */
public final class ScriptedSource extends BowyerSource {
  interface Script {
    /** Fills one batch, and returns its row count or -1 after the last. */
    int fill(int batch, VectorSchemaRoot root, ReadRequest request) throws IOException;
  }

  static final AtomicInteger OPEN_TASK_COUNT = new AtomicInteger();

  private static volatile Schema schema;
  private static volatile Script script;

  static DataFrameReader createReader(List<Field> fields, Script batches) {
    schema = new Schema(fields);
    script = batches;
    return TestSpark.getSession().read().format(ScriptedSource.class.getName());
  }

  static String writeFile(Path directory) throws IOException {
    return Files.write(Files.createDirectories(directory).resolve("file"), new byte[100])
        .toString();
  }

  @Override
  public String shortName() {
    return "scripted";
  }

  @Override
  public FormatReader reader(Options options) {
    return new FormatReader() {
      @Override
      public Optional<Schema> schema() {
        return Optional.of(schema);
      }

      @Override
      public boolean filters(String column) {
        return true;
      }

      @Override
      public ReadTask open(ReadRequest request) {
        VectorSchemaRoot root = VectorSchemaRoot.create(schema, request.allocator());
        OPEN_TASK_COUNT.incrementAndGet();
        return new ReadTask() {
          private int batch;

          @Override
          public VectorSchemaRoot next() throws IOException {
            root.allocateNew();
            int rows = script.fill(batch++, root, request);
            root.setRowCount(Math.max(rows, 0));
            return rows < 0 ? null : root;
          }

          @Override
          public void close() {
            root.close();
            OPEN_TASK_COUNT.decrementAndGet();
          }
        };
      }
    };
  }
}
