package dev.bowyer.sdk;

import static dev.bowyer.sdk.ColumnType.Scalar.BINARY;
import static dev.bowyer.sdk.ColumnType.Scalar.INT32;
import static dev.bowyer.sdk.ColumnType.Scalar.INT64;
import static dev.bowyer.sdk.ColumnType.Scalar.STRING;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bowyer.sdk.testing.Read;
import dev.bowyer.sdk.testing.Read.Damage;
import dev.bowyer.sdk.testing.Read.Outcome;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** How the SDK runs a {@link SequentialFormat}: tables, back-pressure and failures. */
@Timeout(60)
class SequentialFormatTest {
  private static final Counter MESSAGES = new Counter("messages", "");
  private static final List<ColumnType.Field> COLUMNS =
      List.of(INT32.toField("digit"), STRING.toField("text"));

  /**
   * A message is a table's one-letter name and a digit. The names {@code !}, {@code #} and {@code
   * ?} throw an exception, overflow the stack and report a bad record.
   */
  private static class PairFormat implements SequentialFormat {
    int messageCount;
    int activeCallCount;

    @Override
    public void decode(InputStream input, Tables tables) throws IOException {
      activeCallCount++;
      try {
        for (int name; (name = input.read()) >= 0; messageCount++) {
          switch (name) {
            case '!' -> throw new IllegalStateException("bad state");
            case '#' -> recurse(0);
            case '?' -> tables.badRecord(tables.offset() - 1, 1, "a question mark");
            default -> writeRow(tables, name, new DataInputStream(input).readByte() - '0');
          }
        }
      } finally {
        activeCallCount--;
      }
    }

    private static int recurse(int depth) {
      return depth < 0 ? 0 : 1 + recurse(depth + 1);
    }

    private static void writeRow(Tables tables, int name, int digit) {
      tables.count(MESSAGES, 1);
      RowWriter row = tables.declareTable(Character.toString(name), COLUMNS).startRow();
      if (row != null) {
        row.append(digit);
        row.append("#" + digit);
        row.finish();
      }
    }
  }

  private static class PairSource extends SequentialSource {
    @Override
    public String shortName() {
      return "pairs";
    }

    @Override
    protected SequentialFormat createFormat(Options options) {
      return new PairFormat() {
        @Override
        public Optional<String> defaultTable() {
          return Optional.of("b");
        }
      };
    }
  }

  private static class CountingSource extends PairSource {
    @Override
    public List<Counter> counters() {
      return List.of(MESSAGES);
    }
  }

  /** An endless file of messages, whose storage fails from {@code failureOffset} on. */
  private record FailingInput(long failureOffset, List<Thread> readers) implements Input {
    @Override
    public String path() {
      return "failing";
    }

    @Override
    public long length() {
      return Long.MAX_VALUE;
    }

    @Override
    public int read(long position, ByteBuffer target) throws IOException {
      readers.add(Thread.currentThread());
      if (position >= failureOffset) {
        throw new IOException("connection reset");
      }
      return target.put("a1".repeat(target.remaining() / 2).getBytes(UTF_8)).position();
    }
  }

  private final PairFormat format = new PairFormat();

  @Test
  void readsOnlyTheSelectedTableAndCountsEachMessageOnce() throws IOException {
    Outcome outcome = createRead("b1a2b3a4").run(format);
    assertThat(outcome.rows()).containsExactly(List.of(2, "#2"), List.of(4, "#4"));
    assertThat(outcome.counts()).isEqualTo(Map.of("messages", 4L));
  }

  @Test
  void readsTheDefaultTable() throws IOException {
    assertThat(new Read("a1b2".getBytes(UTF_8)).run(new CountingSource()).column("digit"))
        .containsExactly(2);
  }

  @Test
  void aMissingOrUnselectedTableListsTheCandidates() {
    for (Read read : List.of(createRead("c1b2"), new Read("c1b2!".getBytes(UTF_8)))) {
      assertThatThrownBy(() -> read.run(format))
          .isInstanceOfSatisfying(
              MissingTableException.class,
              e -> assertThat(e.candidates()).containsExactly("b", "c"));
    }
  }

  @Test
  void aCorruptFileWithoutTheTableIsABadFile() {
    assertThatThrownBy(() -> createRead("b1?c2").run(format))
        .hasMessage(
            "at offset 2, a question mark. The table a is not among those that could be read: b, c")
        .matches(e -> ((BadFileException) e).isMissingSelection());
    assertThatThrownBy(() -> createRead("!").run(format))
        .hasMessageContaining("bad state")
        .matches(e -> !((BadFileException) e).isMissingSelection());
  }

  @Test
  void listsEachTableOnce() throws IOException {
    Read read = new Read("b1a2b3".getBytes(UTF_8)).path("log").option("listTables", "true");
    assertThat(read.batchSize(1).run(format).rows())
        .containsExactly(
            List.of("log", "b", "digit INT,text STRING"),
            List.of("log", "a", "digit INT,text STRING"));
    assertThatThrownBy(() -> read.option("table", "a").run(format))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessage("Cannot set both table (a) and listTables (true). Remove one.");
  }

  @Test
  void theFormatsOwnOptionWins() throws IOException {
    Option<Long> own = Option.integer("TABLE", "", 0, 9);
    SequentialSource source =
        new CountingSource() {
          @Override
          protected List<Option<?>> formatOptions() {
            return List.of(own);
          }
        };
    assertThat(source.options()).extracting(Option::name).containsExactly("TABLE", "listTables");
    assertThat(createRead("a1b2").option("table", "5").run(source).column("digit"))
        .containsExactly(2);
  }

  @Test
  void prunesColumnsAndAppliesFilters() throws IOException {
    Read read = createRead("a1a2a3a4").columns("text");
    read.filter("digit", new Filter.Integers(List.of(new Filter.Range(2, 4))));
    read.filter("text", new Filter.Strings(Set.of("#3"), true));
    assertThat(read.run(format).rows()).containsExactly(List.of("#2"), List.of("#4"));
    List<Integer> vectorCounts = new ArrayList<>();
    Read count =
        createRead("a1a2").columns().onBatch(b -> vectorCounts.add(b.getFieldVectors().size()));
    assertThat(count.run(format).rows()).hasSize(2);
    assertThat(vectorCounts).containsOnly(0);
  }

  @Test
  void aLimitStopsAndUnwindsTheParser() throws IOException {
    Outcome outcome = createRead("a1".repeat(100_000)).batchSize(10).limit(10).run(format);
    assertThat(outcome.rows()).hasSize(10);
    assertThat(format.messageCount).isLessThanOrEqualTo(10);
    assertThat(format.activeCallCount).isZero();
  }

  @Test
  void largeRowsEndABatchEarly() throws IOException {
    List<Integer> rowCounts = new ArrayList<>();
    createRead("x")
        .onBatch(batch -> rowCounts.add(batch.getRowCount()))
        .run((input, tables) -> {
          Tables.Table table = tables.declareTable("a", List.of(BINARY.toField("blob")));
          for (int i = 0; i < 5; i++) {
            RowWriter row = table.startRow();
            row.append(new byte[4 << 20]);
            row.finish();
          }
        });
    assertThat(rowCounts).containsExactly(2, 2, 1);
  }

  @Test
  void aParserFailureKeepsEarlierRowsAndNamesTheLastOffset() throws IOException {
    Map<String, String> reasons =
        Map.of("!", "IllegalStateException: bad state at .*PairFormat", "#", "StackOverflowError");
    for (Map.Entry<String, String> entry : reasons.entrySet()) {
      Outcome outcome = createRead("a1a2" + entry.getKey() + "a3").run(format);
      assertThat(outcome.column("digit")).containsExactly(1, 2);
      assertThat(outcome.damage()).hasSize(1);
      assertThat(outcome.damage().get(0).offset()).isEqualTo(5);
      assertThat(outcome.damage().get(0).length()).isEqualTo(2);
      assertThat(outcome.damage().get(0).reason()).containsPattern(entry.getValue());
    }
    assertThat(createRead("a1a").run(format).damage())
        .containsExactly(new Damage(3, 0, "the file is truncated", false));
  }

  @Test
  void aReportedBadRecordEndsTheBatchAndParsingContinues() throws IOException {
    List<Integer> rowCounts = new ArrayList<>();
    Outcome outcome =
        createRead("a1?a2a3").onBatch(b -> rowCounts.add(b.getRowCount())).run(format);
    assertThat(rowCounts).containsExactly(1, 2);
    assertThat(outcome.damage()).containsExactly(new Damage(2, 1, "a question mark", false));
  }

  @Test
  void aTableThatChangesItsColumnsIsCorruptInput() throws IOException {
    Outcome outcome =
        createRead("x")
            .run((input, tables) -> {
              tables.declareTable("a", COLUMNS);
              tables.declareTable("a", List.of(INT64.toField("digit")));
            });
    assertThat(outcome.damage())
        .containsExactly(
            new Damage(0, 1, "the table a is declared again with other columns", false));
  }

  @Test
  void tooManyTablesAreABadFile() {
    SequentialFormat endless =
        (input, tables) -> {
          for (int i = 0; i >= 0; i++) {
            tables.declareTable("t" + i, COLUMNS);
          }
        };
    assertThatThrownBy(() -> createRead("x").run(endless))
        .isInstanceOf(BadFileException.class)
        .hasMessageContaining("more than 65536 tables");
  }

  @Test
  void anUnlistedCounterFailsTheQuery() {
    assertThatThrownBy(() -> createRead("a1").run(new PairSource()))
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContaining("missing from the source's counters()");
  }

  @Test
  void theStreamReturnsEveryByteAcrossChunks() throws IOException {
    byte[] file = new byte[1 << 20];
    new Random(1).nextBytes(file);
    ByteBuffer copy = ByteBuffer.allocate(file.length);
    SequentialFormat copier =
        (input, tables) -> {
          tables.declareTable("a", COLUMNS);
          for (int length = 1; input.available() > 0; length = length * 7 % 300_007) {
            copy.put((byte) input.read());
            byte[] block = new byte[length];
            copy.put(block, 0, Math.max(0, input.read(block)));
            copy.put(file, copy.position(), (int) input.skip(3));
            assertThat(tables.offset()).isEqualTo(copy.position());
          }
          assertThat(input.read()).isEqualTo(-1);
        };
    assertThat(new Read(file).option("table", "a").run(copier).damage()).isEmpty();
    assertThat(copy.array()).isEqualTo(file);
  }

  @Test
  void aStorageErrorFailsTheTaskEvenIfTheParserCatchesEverything() {
    SequentialFormat catching =
        (input, tables) -> {
          try {
            input.skipNBytes(1);
            tables.declareTable("a", COLUMNS);
            input.skipNBytes(Long.MAX_VALUE);
          } catch (Throwable e) {
            throw new BadFileException("corrupt", e);
          }
        };
    for (long failureOffset : new long[] {0, 1 << 20}) {
      FailingInput file = new FailingInput(failureOffset, new ArrayList<>());
      assertThatThrownBy(() -> readFirstBatch(catching, file))
          .isInstanceOf(IOException.class)
          .hasMessage("connection reset");
      assertThat(file.readers()).containsOnly(Thread.currentThread());
    }
  }

  @Test
  void anInterruptEndsTheTaskAndItsParser() throws InterruptedException {
    Thread taskThread = Thread.currentThread();
    AtomicReference<Thread> parserThread = new AtomicReference<>();
    SequentialFormat spinning =
        (input, tables) -> {
          Tables.Table table = tables.declareTable("a", COLUMNS);
          parserThread.set(Thread.currentThread());
          taskThread.interrupt();
          while (table.startRow() != null) {
            Thread.onSpinWait();
          }
        };
    assertThatThrownBy(() -> readFirstBatch(spinning, new FailingInput(1, new ArrayList<>())))
        .isInstanceOf(InterruptedIOException.class);
    assertThat(Thread.interrupted()).isTrue();
    parserThread.get().join(10_000);
    assertThat(parserThread.get().isAlive()).isFalse();
  }

  private static Read createRead(String content) {
    return new Read(content.getBytes(UTF_8)).option("table", "a");
  }

  private static void readFirstBatch(SequentialFormat format, Input file) throws IOException {
    SequentialSource source =
        new PairSource() {
          @Override
          protected SequentialFormat createFormat(Options options) {
            return format;
          }
        };
    try (BufferAllocator allocator = new RootAllocator();
        FormatReader reader = source.reader(new Options(Map.of("table", "a"), Map.of()));
        ReadTask task =
            reader.open(
                new ReadRequest(
                    file, 0, Long.MAX_VALUE, List.of("digit"), Map.of(), 10, allocator, null))) {
      task.next();
    }
  }
}
