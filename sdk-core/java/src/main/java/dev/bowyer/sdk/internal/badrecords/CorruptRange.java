package dev.bowyer.sdk.internal.badrecords;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bowyer.sdk.Input;
import dev.bowyer.sdk.internal.badrecords.TaskOutputFiles.Kind;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;

/** A bad record or a bad file, as a decoder reported it. */
record CorruptRange(Kind kind, long offset, long length, String reason, boolean harmless) {
  /** The maximum number of a record's bytes in an entry. */
  private static final int MAX_SAMPLE_LENGTH = 1024;

  /** Returns the entry for a bad-record file or the corrupt-record column. */
  ObjectNode createEntry(Input input) throws IOException {
    ObjectNode entry = JsonNodeFactory.instance.objectNode().put("path", input.path());
    if (kind == Kind.BAD_RECORDS) {
      byte[] sample = new byte[(int) Math.max(0, Math.min(length, MAX_SAMPLE_LENGTH))];
      int count = offset < 0 ? 0 : input.read(offset, ByteBuffer.wrap(sample));
      entry.put("record", Base64.getEncoder().encodeToString(Arrays.copyOf(sample, count)));
    }
    return entry.put("reason", reason).put("offset", offset).put("length", length);
  }
}
