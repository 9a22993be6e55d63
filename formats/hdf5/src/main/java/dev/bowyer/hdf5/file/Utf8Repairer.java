package dev.bowyer.hdf5.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;

/** Converts stored strings to valid UTF-8. Each byte that is not valid UTF-8 is read as Latin-1. */
public final class Utf8Repairer {
  private final CharsetDecoder decoder = UTF_8.newDecoder();
  private CharBuffer characters = CharBuffer.allocate(0);

  /** Returns {@code string} itself if it is valid. */
  public Slice repairString(Slice string) {
    if (characters.capacity() < string.length()) {
      characters = CharBuffer.allocate(string.length());
    }
    characters.clear();
    ByteBuffer bytes = string.asByteBuffer();
    boolean isValid = true;
    while (decoder.reset().decode(bytes, characters, /* endOfInput= */ true).isError()) {
      isValid = false;
      characters.put((char) (bytes.get() & 0xff));
    }
    return isValid ? string : Slice.of(characters.flip().toString().getBytes(UTF_8));
  }
}
