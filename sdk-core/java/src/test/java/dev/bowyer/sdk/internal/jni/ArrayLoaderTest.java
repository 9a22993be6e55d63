package dev.bowyer.sdk.internal.jni;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.c.ArrowArray;
import org.apache.arrow.c.Data;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.memory.util.MemoryUtil;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.FixedSizeBinaryVector;
import org.apache.arrow.vector.VariableWidthFieldVector;
import org.apache.arrow.vector.complex.FixedSizeListVector;
import org.apache.arrow.vector.complex.LargeListVector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Loads arrays that Arrow's own exporter produces. */
class ArrayLoaderTest {
  private static final Field INT = createField(new ArrowType.Int(32, true));
  private static final Field TEXT = createField(new ArrowType.Utf8());

  static Stream<Field> listFields() {
    return Stream.of(
        INT,
        TEXT,
        createField(new ArrowType.Null()),
        createField(new ArrowType.Bool()),
        createField(new ArrowType.Int(8, false)),
        createField(new ArrowType.Decimal(20, 0, 128)),
        createField(new ArrowType.FixedSizeBinary(3)),
        createField(new ArrowType.FixedSizeBinary(4096)),
        createField(new ArrowType.FixedSizeBinary(8193)),
        createField(new ArrowType.LargeBinary()),
        createField(new ArrowType.Utf8View()),
        createField(new ArrowType.List(), TEXT),
        createField(new ArrowType.LargeList(), INT),
        createField(new ArrowType.FixedSizeList(2), INT),
        createField(new ArrowType.Struct(), INT, createField(new ArrowType.List(), TEXT)));
  }

  @ParameterizedTest
  @MethodSource("listFields")
  void oneVectorLoadsConsecutiveBatches(Field field) {
    Random random = new Random(1);
    try (BufferAllocator allocator = new RootAllocator();
        FieldVector target = field.createVector(allocator)) {
      ArrayLoader loader = new ArrayLoader(target);
      for (int rowCount : List.of(1000, 0, 1, 77)) {
        try (FieldVector source = field.createVector(allocator);
            ArrowArray array = ArrowArray.allocateNew(allocator)) {
          source.setInitialCapacity(rowCount);
          source.allocateNew();
          IntStream.range(0, rowCount).forEach(row -> setRandomValue(source, row, random));
          source.setValueCount(rowCount);
          Data.exportVector(allocator, source, null, array);

          loader.load(array.memoryAddress());

          assertThat(getValues(target))
              .hasSize(rowCount)
              .containsExactlyElementsOf(getValues(source));
          array.release();
        }
      }
    }
  }

  @Test
  void anArrayWithoutABitmapHasNoNulls() {
    try (BufferAllocator allocator = new RootAllocator();
        FieldVector target = INT.createVector(allocator)) {
      for (int rowCount : List.of(9, 262_144, 262_145, 9)) {
        try (FieldVector source = INT.createVector(allocator);
            ArrowArray array = ArrowArray.allocateNew(allocator)) {
          ((BaseIntVector) source).setWithPossibleTruncate(rowCount - 1, 42);
          source.setValueCount(rowCount);
          Data.exportVector(allocator, source, null, array);
          ArrowArray.Snapshot struct = array.snapshot();
          MemoryUtil.putLong(struct.buffers, 0);
          struct.null_count = 0;
          array.save(struct);

          new ArrayLoader(target).load(array.memoryAddress());

          assertThat(target.getNullCount()).isZero();
          assertThat(target.getObject(rowCount - 1)).isEqualTo(42);
          array.release();
        }
      }
    }
  }

  @Test
  void aListViewIsRejected() {
    try (BufferAllocator allocator = new RootAllocator();
        FieldVector target = createField(new ArrowType.ListView(), INT).createVector(allocator)) {
      assertThatThrownBy(() -> new ArrayLoader(target))
          .isInstanceOf(UnsupportedOperationException.class)
          .hasMessageContaining("ListView");
    }
  }

  private static List<Object> getValues(FieldVector vector) {
    return IntStream.range(0, vector.getValueCount()).<Object>mapToObj(vector::getObject).toList();
  }

  private static void setRandomValue(FieldVector vector, int row, Random random) {
    List<FieldVector> children = vector.getChildrenFromFields();
    int count = random.nextInt(4);
    if (random.nextInt(5) == 0) {
      return;
    } else if (vector instanceof BaseIntVector ints) {
      ints.setWithPossibleTruncate(row, random.nextInt());
    } else if (vector instanceof BitVector bits) {
      bits.setSafe(row, count % 2);
    } else if (vector instanceof DecimalVector decimals) {
      decimals.setSafe(row, BigDecimal.valueOf(random.nextLong()));
    } else if (vector instanceof FixedSizeBinaryVector binary) {
      byte[] value = new byte[binary.getByteWidth()];
      random.nextBytes(value);
      binary.setSafe(row, value);
    } else if (vector instanceof VariableWidthFieldVector text) {
      text.setSafe(row, ("row " + row).repeat(count).getBytes(UTF_8));
    } else if (vector instanceof StructVector struct) {
      struct.setIndexDefined(row);
      children.forEach(child -> setRandomValue(child, row, random));
    } else if (vector instanceof ListVector list) {
      setRandomValues(children.get(0), list.startNewValue(row), count, random);
      list.endValue(row, count);
    } else if (vector instanceof LargeListVector list) {
      setRandomValues(children.get(0), (int) list.startNewValue(row), count, random);
      list.endValue(row, count);
    } else if (vector instanceof FixedSizeListVector list) {
      setRandomValues(children.get(0), list.startNewValue(row), 2, random);
    }
  }

  private static void setRandomValues(FieldVector items, int first, int count, Random random) {
    IntStream.range(first, first + count).forEach(item -> setRandomValue(items, item, random));
  }

  private static Field createField(ArrowType type, Field... children) {
    return new Field(type.toString(), FieldType.nullable(type), List.of(children));
  }
}
