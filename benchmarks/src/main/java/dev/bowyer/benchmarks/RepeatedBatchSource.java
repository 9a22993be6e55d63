package dev.bowyer.benchmarks;

import com.fasterxml.jackson.databind.util.ByteBufferBackedInputStream;
import dev.bowyer.sdk.BowyerSource;
import dev.bowyer.sdk.FormatReader;
import dev.bowyer.sdk.Option;
import dev.bowyer.sdk.Options;
import dev.bowyer.sdk.ReadRequest;
import dev.bowyer.sdk.ReadTask;
import dev.bowyer.sdk.SideFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** A format that decodes nothing. It repeats one batch, returning one row per input byte. */
public final class RepeatedBatchSource extends BowyerSource {
  static final String NAME = "repeated_batch";
  static final Option<SideFile> BATCH_OPTION =
      Option.sideFile("batch", "An Arrow stream of one batch.");

  @Override
  public String shortName() {
    return NAME;
  }

  @Override
  public List<Option<?>> options() {
    return List.of(BATCH_OPTION);
  }

  @Override
  public FormatReader reader(Options options) {
    SideFile batch = options.get(BATCH_OPTION);
    return new FormatReader() {
      @Override
      public Optional<Schema> schema() {
        try (BufferAllocator allocator = new RootAllocator();
            ArrowStreamReader stream = openStream(batch, allocator)) {
          return Optional.of(stream.getVectorSchemaRoot().getSchema());
        } catch (IOException e) {
          throw new UncheckedIOException(e);
        }
      }

      @Override
      public ReadTask open(ReadRequest request) throws IOException {
        long rowCount = Math.min(request.end(), request.input().length()) - request.start();
        return new RepeatTask(openStream(batch, request.allocator()), rowCount);
      }
    };
  }

  private static ArrowStreamReader openStream(SideFile file, BufferAllocator allocator) {
    return new ArrowStreamReader(new ByteBufferBackedInputStream(file.content()), allocator);
  }

  private static final class RepeatTask extends ReadTask {
    private final ArrowStreamReader stream;
    private long remainingRowCount;

    RepeatTask(ArrowStreamReader stream, long rowCount) throws IOException {
      this.stream = stream;
      remainingRowCount = rowCount;
      stream.loadNextBatch();
    }

    @Override
    public @Nullable VectorSchemaRoot next() throws IOException {
      if (remainingRowCount == 0) {
        return null;
      }
      VectorSchemaRoot batch = stream.getVectorSchemaRoot();
      if (remainingRowCount < batch.getRowCount()) {
        batch.setRowCount((int) remainingRowCount);
      }
      remainingRowCount -= batch.getRowCount();
      return batch;
    }

    @Override
    public DictionaryProvider dictionaries() {
      return stream;
    }

    @Override
    public void close() {
      try {
        stream.close();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
