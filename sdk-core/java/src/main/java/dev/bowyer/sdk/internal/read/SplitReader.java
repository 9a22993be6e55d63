package dev.bowyer.sdk.internal.read;

import dev.bowyer.sdk.BadFileException;
import dev.bowyer.sdk.ReadTask;
import dev.bowyer.sdk.Report;
import dev.bowyer.sdk.internal.badrecords.BadRecordHandler;
import dev.bowyer.sdk.internal.badrecords.TaskResources;
import dev.bowyer.sdk.internal.io.FileSplit;
import dev.bowyer.sdk.internal.io.HadoopInput;
import dev.bowyer.sdk.internal.options.ParseMode;
import dev.bowyer.sdk.internal.sequential.AllTablesReader;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.Optional;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.jspecify.annotations.Nullable;

/** Runs a format's {@link ReadTask} over one split, and orders bad records among its batches. */
public final class SplitReader implements Closeable {
  /** Opens the format's task. */
  public interface TaskFactory {
    ReadTask open(HadoopInput input, Report report) throws IOException;
  }

  /** One element of a split. */
  public sealed interface Element {}

  /**
   * At least one row, unless it declares a table. It is valid until the next element is requested.
   */
  public record Batch(VectorSchemaRoot root, DictionaryProvider dictionaries) implements Element {}

  /** The row that {@code PERMISSIVE} returns for a bad record. */
  public record CorruptRow(String entry) implements Element {}

  private final FileSplit split;
  private final ParseMode mode;
  private final TaskFactory taskFactory;
  private final HadoopInput input;
  private final BadRecordHandler handler;
  private @Nullable ReadTask task;
  private boolean exhausted;
  private boolean reportFinished;
  private boolean closed;

  public SplitReader(TaskResources resources, FileSplit split, TaskFactory taskFactory)
      throws IOException {
    resources.outputFiles().beginSplit(split);
    resources.fileOpener().checkUnchanged(split);
    this.split = split;
    this.mode = resources.options().mode();
    this.taskFactory = taskFactory;
    this.input = resources.fileOpener().open(split.path(), split.fileLength());
    this.handler = new BadRecordHandler(resources, split);
  }

  /** Returns the next element, or null after the last. */
  public @Nullable Element next() throws IOException {
    while (!closed) {
      String entry = handler.processPending();
      if (entry != null) {
        return new CorruptRow(entry);
      }
      if (exhausted) {
        break;
      }
      VectorSchemaRoot root = decodeBatch();
      if (root != null && (root.getRowCount() > 0 || AllTablesReader.getTableName(root) != null)) {
        if (mode == ParseMode.DROPMALFORMED) {
          // These bad records lie among the batch's rows, and a limit may request no more batches.
          handler.processPending();
        }
        return new Batch(root, Objects.requireNonNull(task).dictionaries());
      }
    }
    return null;
  }

  /** Returns the current value of the task's counter with this index. */
  public long getCount(int index) {
    return handler.getCount(index);
  }

  /** Writes the split's metrics, once. Unlike {@link #close}, it leaves the last batch valid. */
  public void finishReport() throws IOException {
    if (!reportFinished) {
      reportFinished = true;
      handler.finishSplit(!exhausted);
    }
  }

  @Override
  public void close() throws IOException {
    if (closed) {
      return;
    }
    closed = true;
    try (input) {
      if (task != null) {
        task.close();
      }
    } finally {
      finishReport();
    }
  }

  private @Nullable VectorSchemaRoot decodeBatch() throws IOException {
    VectorSchemaRoot root = null;
    try {
      root = input.callDecoder(this::readNextBatch).orElse(null);
    } catch (BadFileException e) {
      abortSplit(String.valueOf(e.getMessage()));
    }
    if (root == null && !exhausted) {
      exhausted = true;
      reportDecompressionError();
    }
    return root;
  }

  private Optional<VectorSchemaRoot> readNextBatch() throws IOException {
    if (task == null && input.read(0, ByteBuffer.allocate(1)) > 0) {
      task = taskFactory.open(input, handler);
    }
    return Optional.ofNullable(task == null ? null : task.next());
  }

  private void abortSplit(String reason) {
    exhausted = true;
    if (task != null) {
      handler.badRecord(split.start(), split.length(), reason);
    } else if (split.start() == 0 || mode == ParseMode.FAILFAST) {
      handler.badFile(input.getDecompressionError().orElse(reason));
    }
  }

  private void reportDecompressionError() throws IOException {
    Optional<String> reason = input.getDecompressionError();
    if (reason.isPresent() && input.length() == 0) {
      handler.badFile(reason.get());
    } else if (reason.isPresent()) {
      handler.badRecord(
          input.length(),
          0,
          "the rest of the file is lost: "
              + reason.get()
              + ". Unless the file is only truncated, its earlier rows may be wrong too");
    }
  }
}
