package dev.bowyer.sdk.internal.spark.aggregate;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bowyer.sdk.internal.spark.aggregate.PushedAggregation.AggregateCall;
import dev.bowyer.sdk.internal.spark.aggregate.PushedAggregation.Kind;
import dev.bowyer.sdk.internal.spark.vector.BorrowedVector;
import dev.bowyer.sdk.internal.spark.vector.DictionaryVector;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryProvider.MapDictionaryProvider;
import org.apache.arrow.vector.types.Types.MinorType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.unsafe.types.UTF8String;
import org.junit.jupiter.api.Test;

/** Filters and groups a column whose dictionary changes between batches. */
class AggregatingReaderTest {
  private static final DictionaryEncoding ENCODING = new DictionaryEncoding(0, false, null);

  @Test
  void cachedResultsFollowTheDictionary() throws IOException {
    Expression isNotB =
        new Not(
            new EqualNullSafe(
                new BoundReference(0, DataTypes.StringType, true),
                new Literal(UTF8String.fromString("b"), DataTypes.StringType)));
    PushedAggregation aggregation =
        new PushedAggregation(
            new StructType().add("name", DataTypes.StringType),
            List.of(isNotB),
            List.of(0),
            List.of(new AggregateCall(Kind.COUNT, AggregateCall.ALL_ROWS)));
    List<List<String>> dictionaries =
        List.of(
            List.of("a", "b"), List.of("a", "b"), List.of("b", "a"), List.of("c", "b", "a", "c"));

    List<String> results = new ArrayList<>();
    try (AggregatingReader reader =
        new AggregatingReader(aggregation, () -> new DictionaryBatches(dictionaries.iterator()))) {
      while (reader.next()) {
        results.add(reader.get().toString());
      }
    }

    assertThat(results).containsExactlyInAnyOrder("[a,4]", "[c,2]", "[null,4]");
  }

  /** A batch for each dictionary, with a row for each entry and one null. */
  private static final class DictionaryBatches implements PartitionReader<ColumnarBatch> {
    private final BufferAllocator allocator = new RootAllocator();
    private final VarCharVector strings = new VarCharVector("strings", allocator);
    private final IntVector indices =
        new IntVector("name", new FieldType(true, MinorType.INT.getType(), ENCODING), allocator);
    private final DictionaryVector view = (DictionaryVector) BorrowedVector.wrap(indices);
    private final Iterator<List<String>> dictionaries;

    DictionaryBatches(Iterator<List<String>> dictionaries) {
      this.dictionaries = dictionaries;
    }

    @Override
    public boolean next() {
      if (!dictionaries.hasNext()) {
        return false;
      }
      List<String> entries = dictionaries.next();
      strings.reset();
      indices.reset();
      for (int i = 0; i < entries.size(); i++) {
        strings.setSafe(i, entries.get(i).getBytes(UTF_8));
        indices.setSafe(i, i);
      }
      strings.setValueCount(entries.size());
      indices.setValueCount(entries.size() + 1);
      view.bind(indices.getValueCount());
      view.bindStrings(new MapDictionaryProvider(new Dictionary(strings, ENCODING)));
      return true;
    }

    @Override
    public ColumnarBatch get() {
      return new ColumnarBatch(new ColumnVector[] {view}, indices.getValueCount());
    }

    @Override
    public void close() {
      strings.close();
      indices.close();
      allocator.close();
    }
  }
}
