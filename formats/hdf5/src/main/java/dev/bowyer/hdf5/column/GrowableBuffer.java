package dev.bowyer.hdf5.column;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;

/** An Arrow buffer that grows on demand and is reused across batches. */
final class GrowableBuffer {
  private final BufferAllocator allocator;
  private ArrowBuf arrowBuf;
  private ByteBuffer view = ByteBuffer.allocate(0);

  GrowableBuffer(BufferAllocator allocator) {
    this.allocator = allocator;
    this.arrowBuf = allocator.getEmpty();
  }

  /** Returns a little-endian view of at least {@code size} bytes. The content is preserved. */
  ByteBuffer reserve(long size) {
    if (size > view.capacity()) {
      ArrowBuf newBuffer = allocator.buffer(Math.max(size, 2L * view.capacity()));
      view =
          newBuffer
              .nioBuffer(0, (int) newBuffer.capacity())
              .order(ByteOrder.LITTLE_ENDIAN)
              .put(0, view, 0, view.capacity());
      close();
      arrowBuf = newBuffer;
    }
    return view;
  }

  ArrowBuf getArrowBuf() {
    return arrowBuf;
  }

  void close() {
    arrowBuf.close();
  }
}
