package dev.bowyer.sdk.internal.spark.vector;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VarCharVector;
import org.junit.jupiter.api.Test;

class PooledStringVectorTest {
  @Test
  void stringsThatDifferInAnyOneByteOrInLengthStayDistinct() {
    // More than the pool holds, and some longer than it takes.
    List<String> strings = new ArrayList<>();
    for (int length = 0; length < 140; length++) {
      strings.add("\0".repeat(length));
      for (int at = 0; at < length; at++) {
        strings.add("a".repeat(at) + "b" + "a".repeat(length - at - 1));
      }
    }
    strings.addAll(List.copyOf(strings));
    Collections.shuffle(strings, new Random(1));
    try (RootAllocator allocator = new RootAllocator();
        VarCharVector vector = new VarCharVector("text", allocator)) {
      fill(vector, Collections.nCopies(100, "feet"));
      BorrowedVector view = BorrowedVector.wrap(vector);
      assertThat(view.getUTF8String(0)).isSameAs(view.getUTF8String(1));

      for (List<String> batch :
          List.of(strings.stream().filter(s -> s.length() < 30).toList(), strings)) {
        fill(vector, batch);
        view.bind(batch.size());
        assertThat(
                IntStream.range(0, batch.size())
                    .mapToObj(row -> view.getUTF8String(row).toString())
                    .toList())
            .isEqualTo(batch);
      }
    }
  }

  @Test
  void stringsThatDoNotRepeatAreNotPooled() {
    try (RootAllocator allocator = new RootAllocator();
        VarCharVector vector = new VarCharVector("text", allocator)) {
      fill(vector, IntStream.range(0, 100).mapToObj(i -> "row " + i).toList());
      assertThat(BorrowedVector.wrap(vector)).isNotInstanceOf(PooledStringVector.class);
    }
  }

  private static void fill(VarCharVector vector, List<String> strings) {
    vector.reset();
    for (int row = 0; row < strings.size(); row++) {
      vector.setSafe(row, strings.get(row).getBytes(UTF_8));
    }
    vector.setValueCount(strings.size());
  }
}
