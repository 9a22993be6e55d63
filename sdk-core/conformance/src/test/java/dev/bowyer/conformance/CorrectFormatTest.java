package dev.bowyer.conformance;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Without a fault, the format of {@link FaultsTest} passes every check. */
class CorrectFormatTest extends ConformanceSuite {
  @Override
  protected String format() {
    return "faulty";
  }

  @Override
  protected List<Path> samples() throws IOException {
    ByteBuffer file = ByteBuffer.allocate(200 * FaultySource.RECORD_LENGTH);
    for (int id = 0; file.hasRemaining(); id++) {
      file.putInt(id).putInt(~id);
    }
    return List.of(Files.write(Path.of("target", "ids.bin"), file.array()));
  }

  @Override
  protected Map<String, String> options() {
    return Map.of("fault", fault().name());
  }

  @Override
  protected Optional<Path> getOracleFile() throws IOException {
    Stream<String> rows = IntStream.range(0, 200).mapToObj(id -> 2 * id + ".0," + id);
    List<String> lines = Stream.concat(Stream.of("doubled,id"), rows).toList();
    return Optional.of(Files.write(Path.of("target", "ids.csv"), lines));
  }

  Fault fault() {
    return Fault.NONE;
  }
}
