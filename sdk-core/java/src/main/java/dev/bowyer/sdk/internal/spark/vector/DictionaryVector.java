package dev.bowyer.sdk.internal.spark.vector;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Set;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.ValueVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.spark.unsafe.types.UTF8String;

/** Dictionary-encoded strings. Each is created once while the dictionary is unchanged. */
public final class DictionaryVector extends AddressVector implements DictionaryProvider {
  private DictionaryProvider dictionaries = new MapDictionaryProvider();

  /** Copies of the dictionary's buffers, to detect whether the next batch changes it. */
  private ByteBuffer offsets = ByteBuffer.allocate(0);

  private ByteBuffer text = ByteBuffer.allocate(0);
  private UTF8String[] strings = new UTF8String[0];

  DictionaryVector(ValueVector indices) {
    super(indices);
  }

  /** Binds to the current batch's dictionary. */
  public void bindStrings(DictionaryProvider provider) {
    Dictionary found = provider.lookup(vector().getField().getDictionary().getId());
    if (found == null
        || !(found.getVector() instanceof VarCharVector values)
        || values.getNullCount() > 0) {
      throw new IllegalStateException(
          "The decoder's dictionaries() must hold strings, none null, for column "
              + vector().getName());
    }

    dictionaries = provider;
    int size = values.getValueCount();
    ByteBuffer newOffsets = toByteBuffer(values.getOffsetBuffer(), size == 0 ? 0 : 4 * size + 4);
    ByteBuffer newText =
        toByteBuffer(values.getDataBuffer(), size == 0 ? 0 : values.getStartOffset(size));
    if (!newOffsets.equals(offsets) || !newText.equals(text)) {
      offsets = ByteBuffer.allocate(newOffsets.remaining()).put(newOffsets).flip();
      text = ByteBuffer.allocate(newText.remaining()).put(newText).flip();
      strings = new UTF8String[size];
      Arrays.setAll(strings, index -> UTF8String.fromBytes(values.get(index)));
    }
  }

  @Override
  public Dictionary lookup(long id) {
    return dictionaries.lookup(id);
  }

  @Override
  public Set<Long> getDictionaryIds() {
    return dictionaries.getDictionaryIds();
  }

  /**
   * Returns the strings, in an array that is replaced when they change. {@link #getInt} gives a
   * row's index among them.
   */
  public UTF8String[] strings() {
    return strings;
  }

  @Override
  @SuppressWarnings("NullAway") // Spark's contract: a null row gives null.
  public UTF8String getUTF8String(int row) {
    return isNullAt(row) ? null : strings[getInt(row)];
  }

  private static ByteBuffer toByteBuffer(ArrowBuf buffer, int length) {
    return buffer.nioBuffer(0, length);
  }
}
