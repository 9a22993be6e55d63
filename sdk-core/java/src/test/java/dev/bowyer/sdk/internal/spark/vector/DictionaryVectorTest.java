package dev.bowyer.sdk.internal.spark.vector;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryProvider.MapDictionaryProvider;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.junit.jupiter.api.Test;

class DictionaryVectorTest {
  @Test
  void followsADictionaryThatChangesInPlace() {
    DictionaryEncoding encoding = new DictionaryEncoding(7, false, null);
    try (RootAllocator allocator = new RootAllocator();
        VarCharVector strings = new VarCharVector("", allocator);
        IntVector indices =
            new IntVector(
                "unit", new FieldType(true, encoding.getIndexType(), encoding), allocator)) {
      indices.setSafe(0, 1);
      indices.setValueCount(2);
      DictionaryVector view = (DictionaryVector) BorrowedVector.wrap(indices);
      // Other text, then the same text with other offsets.
      for (List<String> units :
          List.of(List.of("ft", "kt"), List.of("ft", "NM"), List.of("f", "tNM"))) {
        strings.reset();
        strings.setSafe(0, units.get(0).getBytes(UTF_8));
        strings.setSafe(1, units.get(1).getBytes(UTF_8));
        strings.setValueCount(2);
        view.bind(2);
        view.bindStrings(new MapDictionaryProvider(new Dictionary(strings, encoding)));
        assertThat(view.getUTF8String(0)).hasToString(units.get(1));
        assertThat(view.getUTF8String(1)).isNull();
      }
    }
  }
}
