package dev.bowyer.arinc429;

import dev.bowyer.arinc429.testing.TestSpark;
import dev.bowyer.conformance.ConformanceSuite;
import dev.bowyer.synthetic.SyntheticFlight;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The resampled table passes the conformance kit. */
class ResampledConformanceIT extends ConformanceSuite {
  @Override
  protected String format() {
    return TestSpark.FORMAT;
  }

  @Override
  protected Map<String, String> options() {
    return Map.of("table", "resampled", "rateHz", "10", "icd", "src/test/resources/resampled.csv");
  }

  @Override
  protected List<Path> samples() throws IOException {
    SyntheticFlight flight = new SyntheticFlight().words(1500).labels(15).wordsPerPacket(40);
    return List.of(flight.write(Path.of("target/conformance-samples/resampled.c10")));
  }

  /** {@link ConformanceIT} mutates the same container. */
  @Override
  protected int getMutationCount() {
    return 300;
  }
}
