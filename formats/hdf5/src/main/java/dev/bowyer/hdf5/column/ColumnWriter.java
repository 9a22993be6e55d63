package dev.bowyer.hdf5.column;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.ipc.message.ArrowFieldNode;

/** Writes the values of one column into Arrow buffers. {@link ColumnWriterFactory} creates it. */
public abstract class ColumnWriter {
  /** The number of values in the current batch. */
  int valueCount;

  final BitSet nulls = new BitSet(0);
  private final GrowableBuffer validityBuffer;

  ColumnWriter(ColumnWriterFactory factory) {
    validityBuffer = factory.createBuffer();
  }

  /**
   * Appends {@code count} stored values that are {@code stride} bytes apart.
   *
   * @throws BadFileException if a value cannot be converted. {@link #needsMeasuring} is then true.
   */
  public final void appendValues(byte[] source, int offset, int stride, int count) {
    writeValues(source, offset, stride, count);
    valueCount += count;
  }

  /** Writes values starting at index {@link #valueCount}, without incrementing it. */
  abstract void writeValues(byte[] source, int offset, int stride, int count);

  /**
   * Returns whether each value must pass {@link #measureIndirectSize} before it is appended,
   * because it points to data elsewhere in the file or may not be convertible.
   */
  public boolean needsMeasuring() {
    return false;
  }

  /**
   * Returns the bytes that one value needs in addition to {@link ArrowTypes#getFixedSize}, or any
   * result above {@code limit} if it needs more. Appending a measured value cannot fail.
   *
   * @throws BadFileException if the value, or the data that it points to, is invalid
   */
  public long measureIndirectSize(byte[] source, int offset, long limit) {
    return 0;
  }

  /** Returns the buffers that follow the validity bitmap in the Arrow layout. */
  abstract List<GrowableBuffer> getBuffers();

  List<ColumnWriter> getChildWriters() {
    return List.of();
  }

  /** Loads the batch into {@code vector} without copying. The next batch reuses the buffers. */
  public final void flushTo(FieldVector vector) {
    int bitmapSize = (valueCount + 7) / 8;
    ByteBuffer bitmap = validityBuffer.reserve(bitmapSize + 8L);
    long[] nullWords = nulls.toLongArray();
    for (int i = 0; 8 * i < bitmapSize; i++) {
      bitmap.putLong(8 * i, i < nullWords.length ? ~nullWords[i] : -1);
    }
    for (int i = 0; i < getChildWriters().size(); i++) {
      getChildWriters().get(i).flushTo(vector.getChildrenFromFields().get(i));
    }
    List<ArrowBuf> arrowBuffers = new ArrayList<>(List.of(validityBuffer.getArrowBuf()));
    getBuffers().forEach(buffer -> arrowBuffers.add(buffer.getArrowBuf()));
    vector.loadFieldBuffers(new ArrowFieldNode(valueCount, nulls.cardinality()), arrowBuffers);
    discardValues();
  }

  /** Starts a new batch. */
  public final void discardValues() {
    valueCount = 0;
    nulls.clear();
    getChildWriters().forEach(ColumnWriter::discardValues);
  }
}
