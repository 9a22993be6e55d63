package dev.bowyer.sdk.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bowyer.sdk.BowyerSource;
import dev.bowyer.sdk.Column;
import dev.bowyer.sdk.Counter;
import dev.bowyer.sdk.Filter;
import dev.bowyer.sdk.FormatReader;
import dev.bowyer.sdk.Frame;
import dev.bowyer.sdk.Option;
import dev.bowyer.sdk.Options;
import dev.bowyer.sdk.ReadRequest;
import dev.bowyer.sdk.ReadTask;
import dev.bowyer.sdk.RecordFormat;
import dev.bowyer.sdk.SideFile;
import dev.bowyer.sdk.testing.Read.Outcome;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.OutOfMemoryException;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.impl.UnionListWriter;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.Test;

class ReadTest {
  private static final Option<SideFile> GAIN = Option.sideFile("gain", "One byte.");
  private static final Counter RECORDS = new Counter("records", "Decoded records.");
  private static final Counter UNUSED = new Counter("unused", "Never incremented.");

  private final BowyerSource source = new ByteSource(List.of(RECORDS, UNUSED));
  private final Read read = new Read(new byte[] {1, 2, 3, 4, 5, 6});

  @Test
  void aSourceReceivesItsOptionsAndHasEveryCounter() throws IOException {
    Outcome outcome = read.sideFile("gain", new byte[] {10}).splitSize(4).run(source);
    assertThat(outcome.column("value")).containsExactly(10, 20, 30, 40, 50, 60);
    assertThat(outcome.counts()).isEqualTo(Map.of("records", 6L, "unused", 0L));
  }

  @Test
  void aCounterThatTheSourceDoesNotListIsRejected() {
    assertThatThrownBy(() -> read.run(new ByteSource(List.of(UNUSED))))
        .hasRootCauseMessage("Counter records is missing from the source's counters().");
  }

  @Test
  void runSplitsReturnsAnOutcomeForEachRange() throws IOException {
    assertThat(read.splitCount(3).runSplits(source))
        .map(split -> split.column("value"))
        .containsExactly(List.of(1, 2), List.of(3, 4), List.of(5, 6));
    assertThat(read.splitCount(100).runSplits(source)).hasSize(6);
  }

  @Test
  void aLimitStopsAfterTheBatchThatReachesIt() throws IOException {
    List<Integer> rowCounts = new ArrayList<>();
    read.batchSize(2).splitSize(5).limit(3).onBatch(batch -> rowCounts.add(batch.getRowCount()));
    assertThat(read.run(source).column("value")).containsExactly(1, 2, 3, 4);
    assertThat(rowCounts).containsExactly(2, 2);
  }

  @Test
  void aTaskCannotExceedTheMemoryLimit() {
    assertThatThrownBy(() -> read.memoryLimit(8).run(source))
        .isInstanceOf(OutOfMemoryException.class);
  }

  @Test
  void aDictionaryColumnIsDecoded() throws IOException {
    assertThat(read.run(new DictionaryReader()).column("gear")).containsExactly("down", null);
  }

  @Test
  void nestedTextIsConvertedToStrings() {
    try (BufferAllocator allocator = new RootAllocator();
        ListVector list = ListVector.empty("list", allocator)) {
      UnionListWriter writer = list.getWriter();
      writer.startList();
      writer.struct().start();
      writer.struct().varChar("gear").writeVarChar("up");
      writer.struct().end();
      writer.endList();
      list.setValueCount(1);
      assertThat(Read.toRows(VectorSchemaRoot.of(list)))
          .containsExactly(List.of(List.of(Map.of("gear", "up"))));
    }
  }

  @Test
  void anInvalidArgumentIsRejected() {
    Filter filter = new Filter.Strings(Set.of("up"), false);
    assertThatThrownBy(() -> new Read(new byte[1]).columns("flaps").run(source))
        .hasMessage("Invalid column name: flaps. Expected one of [value].");
    assertThatThrownBy(() -> new Read(new byte[1]).filter("flaps", filter).run(source))
        .hasMessage("Invalid column name: flaps. Expected one of [value].");
    assertThatThrownBy(() -> read.option("gian", "2").run(source))
        .hasMessage("Invalid option name: gian. Expected one of [gain].");
    assertThatThrownBy(() -> read.option("gian", "2").run(new DictionaryReader()))
        .hasMessageContaining("Pass a BowyerSource");
    assertThatThrownBy(() -> read.splitSize(0)).hasMessageContaining("split size: 0");
    assertThatThrownBy(() -> read.batchSize(0)).hasMessageContaining("batch size: 0");
  }

  /** Each byte is a record, whose value is multiplied by the gain. */
  private static final class ByteSource extends BowyerSource {
    private final List<Counter> counters;

    ByteSource(List<Counter> counters) {
      this.counters = counters;
    }

    @Override
    public String shortName() {
      return "bytes";
    }

    @Override
    public List<Option<?>> options() {
      return List.of(GAIN);
    }

    @Override
    public List<Counter> counters() {
      return counters;
    }

    @Override
    public FormatReader reader(Options options) {
      int gain = options.find(GAIN).map(file -> (int) file.content().get()).orElse(1);
      return new RecordFormat(1) {
        private final Column.OfInt value = intColumn("value", "");

        @Override
        protected Frame frame(ByteBuffer bytes) {
          return Frame.verified(1);
        }

        @Override
        protected void decode(ByteBuffer record, long offset) {
          count(RECORDS, 1);
          value.set(gain * record.get(0));
          endRow();
        }
      };
    }
  }

  private static final class DictionaryReader extends FormatReader {
    @Override
    public Optional<Schema> schema() {
      return Optional.of(DictionaryTask.SCHEMA);
    }

    @Override
    public ReadTask open(ReadRequest request) {
      return new DictionaryTask(request.allocator());
    }
  }

  private static final class DictionaryTask extends ReadTask {
    static final DictionaryEncoding ENCODING = new DictionaryEncoding(0, false, null);
    static final FieldType KEY_TYPE = new FieldType(true, new ArrowType.Int(32, true), ENCODING);
    static final Schema SCHEMA = new Schema(List.of(new Field("gear", KEY_TYPE, null)));

    private final VectorSchemaRoot root;
    private final VarCharVector strings;

    DictionaryTask(BufferAllocator allocator) {
      root = VectorSchemaRoot.create(SCHEMA, allocator);
      strings = new VarCharVector("", allocator);
    }

    @Override
    public VectorSchemaRoot next() {
      if (root.getRowCount() > 0) {
        return null;
      }
      strings.setSafe(0, "up".getBytes(UTF_8));
      strings.setSafe(1, "down".getBytes(UTF_8));
      strings.setValueCount(2);
      ((IntVector) root.getVector(0)).setSafe(0, 1);
      root.setRowCount(2);
      return root;
    }

    @Override
    public DictionaryProvider dictionaries() {
      return new DictionaryProvider.MapDictionaryProvider(new Dictionary(strings, ENCODING));
    }

    @Override
    public void close() {
      root.close();
      strings.close();
    }
  }
}
