package dev.bowyer.hdf5.column;

import dev.bowyer.hdf5.file.Datatype;
import java.util.List;

/** Writes a compound that is nested in another value. */
final class StructWriter extends ColumnWriter {
  private final List<ColumnWriter> memberWriters;
  private final int[] memberOffsets;
  private final boolean indirect;

  StructWriter(ColumnWriterFactory factory, Datatype.Compound type) {
    super(factory);
    memberWriters = type.getChildTypes().stream().map(factory::createWriter).toList();
    memberOffsets = type.members().stream().mapToInt(Datatype.Member::offset).toArray();
    indirect = memberWriters.stream().anyMatch(ColumnWriter::needsMeasuring);
  }

  @Override
  void writeValues(byte[] source, int offset, int stride, int count) {
    for (int i = 0; i < memberOffsets.length; i++) {
      memberWriters.get(i).appendValues(source, offset + memberOffsets[i], stride, count);
    }
  }

  @Override
  public boolean needsMeasuring() {
    return indirect;
  }

  @Override
  public long measureIndirectSize(byte[] source, int offset, long limit) {
    long size = 0;
    for (int i = 0; i < memberOffsets.length && size <= limit; i++) {
      size +=
          memberWriters.get(i).measureIndirectSize(source, offset + memberOffsets[i], limit - size);
    }
    return size;
  }

  @Override
  List<GrowableBuffer> getBuffers() {
    return List.of();
  }

  @Override
  List<ColumnWriter> getChildWriters() {
    return memberWriters;
  }
}
