package dev.bowyer.sdk.internal.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bowyer.sdk.BadFileException;
import dev.bowyer.sdk.BowyerSource;
import dev.bowyer.sdk.FormatReader;
import dev.bowyer.sdk.Input;
import dev.bowyer.sdk.MissingTableException;
import dev.bowyer.sdk.Option;
import dev.bowyer.sdk.Options;
import dev.bowyer.sdk.ReadRequest;
import dev.bowyer.sdk.ReadTask;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.execution.arrow.ArrowWriter;

/**
 * A format whose files carry their own schema: Arrow IPC streams of one batch. A text file stands
 * for one that lacks the table (it starts with {@code ?}), lacks the selection ({@code -}), or is
 * corrupt ({@code !}).
 */
public final class SchemaSource extends BowyerSource {
  static final String FORMAT = "ipc";
  static final long ESTIMATED_ROW_COUNT = 10_000_000;

  /** Writes the rows of a SQL query. */
  static void writeFile(Path file, String query) throws IOException {
    writeFile(file, TestSpark.getSession().sql(query), Map.of());
  }

  /** Writes {@code rows}, with {@code metadata} on the first column. */
  static void writeFile(Path file, Dataset<Row> rows, Map<String, String> metadata)
      throws IOException {
    ArrowWriter writer = ArrowWriter.create(rows.schema(), "UTC", true, false);
    for (var row : rows.queryExecution().executedPlan().executeCollect()) {
      writer.write(row);
    }
    writer.finish();
    List<Field> fields = new ArrayList<>(writer.root().getSchema().getFields());
    Field first = fields.get(0);
    fields.set(
        0,
        new Field(
            first.getName(),
            new FieldType(true, first.getType(), null, metadata),
            first.getChildren()));
    Files.createDirectories(file.getParent());
    try (VectorSchemaRoot root =
            new VectorSchemaRoot(
                fields, writer.root().getFieldVectors(), writer.root().getRowCount());
        ArrowStreamWriter out = new ArrowStreamWriter(root, null, Files.newOutputStream(file))) {
      out.writeBatch();
    }
  }

  @Override
  public String shortName() {
    return FORMAT;
  }

  @Override
  public List<Option<?>> options() {
    return List.of(Option.text("table", "Unused."), Option.text("recordedTimeZone", "Unused."));
  }

  @Override
  public FormatReader reader(Options options) {
    return new Reader();
  }

  private static final class Reader extends FormatReader {
    @Override
    public Optional<Schema> schema() {
      return Optional.empty();
    }

    @Override
    public Schema schema(Input file) throws IOException {
      byte[] bytes = readBytes(file);
      String text = new String(bytes, UTF_8).substring(1);
      switch (bytes[0]) {
        case '?' -> throw new MissingTableException(List.of(text));
        case '-' -> throw BadFileException.forMissingSelection(text);
        case '!' -> throw new BadFileException(text);
        default -> {}
      }
      try (RootAllocator allocator = new RootAllocator();
          ArrowStreamReader in =
              new ArrowStreamReader(new ByteArrayInputStream(bytes), allocator)) {
        return in.getVectorSchemaRoot().getSchema();
      }
    }

    @Override
    public boolean splittable() {
      return false;
    }

    @Override
    public boolean filters(String column) {
      return true;
    }

    @Override
    public Set<String> invariantMetadataKeys() {
      return Set.of("units");
    }

    @Override
    public OptionalLong estimateRowCount(Input file) {
      return OptionalLong.of(ESTIMATED_ROW_COUNT);
    }

    @Override
    public ReadTask open(ReadRequest request) throws IOException {
      ArrowStreamReader in =
          new ArrowStreamReader(
              new ByteArrayInputStream(readBytes(request.input())), request.allocator());
      // These throw for a column that the file lacks.
      request.columns().forEach(in.getVectorSchemaRoot().getSchema()::findField);
      request.filters().keySet().forEach(in.getVectorSchemaRoot().getSchema()::findField);
      return new ReadTask() {
        @Override
        public VectorSchemaRoot next() throws IOException {
          return in.loadNextBatch() ? in.getVectorSchemaRoot() : null;
        }

        @Override
        public void close() {
          org.apache.commons.io.IOUtils.closeQuietly(() -> in.close());
        }
      };
    }

    private static byte[] readBytes(Input file) throws IOException {
      byte[] bytes = new byte[(int) file.length()];
      file.read(0, ByteBuffer.wrap(bytes));
      return bytes;
    }
  }
}
