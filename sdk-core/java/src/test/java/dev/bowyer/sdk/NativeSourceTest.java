package dev.bowyer.sdk;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bowyer.sdk.testing.Read;
import dev.bowyer.sdk.testing.Read.Damage;
import dev.bowyer.sdk.testing.Read.Outcome;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The JNI binding, with a decoder that is written in safe Rust. */
class NativeSourceTest {
  private final FixtureSource source = new FixtureSource();
  private final List<String> reportCalls = new CopyOnWriteArrayList<>();
  @AutoClose private final BufferAllocator allocator = new RootAllocator();

  @AutoClose("shutdownNow")
  private final ExecutorService executor = Executors.newCachedThreadPool();

  @ParameterizedTest
  @CsvSource({
    "unorderedStringOffsets, offsets must be monotonically increasing",
    "unorderedListOffsets, offsets must be monotonically increasing",
    "invalidKey, Invalid dictionary key 7",
    "wrongType, column value is declared Int64 but is Int8"
  })
  void anInvalidArrayIsAnError(String scenario, String message) {
    assertThatThrownBy(() -> createRead(scenario).run(source))
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContaining(message);
  }

  @Test
  void aDictionaryOfADictionaryIsDecoded() throws IOException {
    assertThat(createRead("nestedDictionary").run(source).column("value"))
        .containsExactly("down", "down", "up");
  }

  @Test
  void aWideFixedSizeBinaryColumnKeepsItsValues() throws IOException {
    byte[][] expected = new byte[2][8193];
    Arrays.fill(expected[0], (byte) 1);
    Arrays.fill(expected[1], (byte) 2);
    assertThat(createRead("wideBinary").run(source).column("value"))
        .containsExactly(expected[0], expected[1]);
  }

  @Test
  void theFileSchemaIsComputedOnceForEachSplit() throws IOException {
    List<Outcome> splits = createRead("changingFileSchema").splitCount(2).runSplits(source);

    assertThat(splits).map(split -> split.counts().get("schema_calls")).containsExactly(1L, 2L);
    assertThat(splits.get(0).column("value")).containsExactly(1L, 2L);
    assertThat(splits.get(1).column("value")).containsExactly((byte) 1, (byte) 2);
  }

  @Test
  void theFirstFixedSchemaAppliesToEverySplit() throws IOException {
    assertThat(createRead("changingSchema").splitCount(2).run(source).column("value"))
        .containsExactly(1L, 2L, 1L, 2L);
  }

  @Test
  void theReaderHasThePropertiesOfTheRustFormat() {
    try (FormatReader columnar = createReader("columnar");
        FormatReader packets = createReader("packets")) {
      assertThat(columnar.findsCorruptionPerColumn()).isTrue();
      assertThat(columnar.bytesPerRow()).hasValue(2.5);
      assertThat(packets.findsCorruptionPerColumn()).isFalse();
      assertThat(packets.bytesPerRow()).isEmpty();
    }
  }

  @Test
  void filtersReachTheDecoder() throws IOException {
    Filter integers = new Filter.Integers(List.of(new Filter.Range(Long.MIN_VALUE, -1)));
    assertThat(createRead("filter").filter("value", integers).run(source).column("value"))
        .containsExactly("Integers([-9223372036854775808..=-1])");
    Filter strings = new Filter.Strings(Set.of("温度", "b", "a"), true);
    assertThat(createRead("filter").filter("value", strings).run(source).column("value"))
        .containsExactly("Strings { values: [\"a\", \"b\", \"温度\"], negated: true }");
  }

  @Test
  void aLengthAboveTheRangeOfLongIsSaturated() throws IOException {
    assertThat(createRead("unboundedDamage").run(source).damage())
        .containsExactly(new Damage(0, Long.MAX_VALUE, "corrupt to the end", false));
  }

  @Test
  void aSecondThreadCanReadTheFile() throws IOException {
    byte[] content = new byte[300_000];
    new Random(1).nextBytes(content);
    assertThat(new Read(content).option("scenario", "secondThread").run(source).column("value"))
        .containsExactly(content);
  }

  @Test
  void aFileCannotBeReadAfterItsScanIsClosed() {
    assertThatThrownBy(() -> createRead("staleFile").splitCount(2).run(source))
        .isInstanceOf(IOException.class)
        .hasMessageContaining("after its reader is closed");
  }

  @Test
  void anExceptionOnASecondThreadIsRethrown() throws IOException {
    BlockingInput input = new BlockingInput();
    input.result.completeExceptionally(new IOException("connection reset"));
    try (FormatReader reader = createReader("secondThread");
        ReadTask task = reader.open(createRequest(input, "value"))) {
      assertThatThrownBy(task::next).hasRootCauseMessage("connection reset");
    }
  }

  @Test
  void closingATaskWaitsForAConcurrentNext() throws Exception {
    BlockingInput input = new BlockingInput();
    try (FormatReader reader = createReader("secondThread")) {
      ReadTask task = reader.open(createRequest(input, "value"));
      Future<Integer> rowCount = executor.submit(() -> task.next().getRowCount());

      assertThatCloseWaitsForRead(task::close, input);

      assertThat(rowCount.get(30, SECONDS)).isEqualTo(1);
      assertThatThrownBy(task::next).isInstanceOf(IllegalStateException.class);
    }
  }

  @Test
  void closingAReaderWaitsForAConcurrentOpen() throws Exception {
    BlockingInput input = new BlockingInput();
    FormatReader reader = createReader("packets");
    Future<ReadTask> task = executor.submit(() -> reader.open(createRequest(input, "offset")));

    assertThatCloseWaitsForRead(reader::close, input);

    task.get(30, SECONDS).close();
    assertThatThrownBy(reader::splittable).isInstanceOf(IllegalStateException.class);
  }

  private void assertThatCloseWaitsForRead(Runnable close, BlockingInput input) throws Exception {
    input.readStarted.get(30, SECONDS);
    Future<?> closed = executor.submit(close);
    try {
      assertThatThrownBy(() -> closed.get(200, MILLISECONDS)).isInstanceOf(TimeoutException.class);
      // A task that has started to close reports its last counts.
      assertThat(reportCalls).isEmpty();
    } finally {
      input.result.complete(0);
    }
    closed.get(30, SECONDS);
  }

  private static Read createRead(String scenario) {
    return new Read(new byte[2]).option("scenario", scenario);
  }

  private FormatReader createReader(String scenario) {
    return source.reader(new Options(Map.of("scenario", scenario), Map.of()));
  }

  private ReadRequest createRequest(Input input, String column) {
    Class<?>[] interfaces = {Report.class};
    Report report =
        (Report)
            Proxy.newProxyInstance(
                Report.class.getClassLoader(),
                interfaces,
                (proxy, method, arguments) -> reportCalls.add(method.getName()));
    return new ReadRequest(
        input, 0, Long.MAX_VALUE, List.of(column), Map.of(), 8, allocator, report);
  }

  /** An input whose reads block until {@link #result} is complete. */
  private static final class BlockingInput implements Input {
    final CompletableFuture<Void> readStarted = new CompletableFuture<>();
    final CompletableFuture<Integer> result = new CompletableFuture<>();

    @Override
    public String path() {
      return "blocking";
    }

    @Override
    public long length() {
      return 1;
    }

    @Override
    public int read(long position, ByteBuffer target) {
      readStarted.complete(null);
      return result.join();
    }
  }
}
