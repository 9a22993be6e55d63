package dev.bowyer.arinc429;

import dev.bowyer.arinc429.testing.TestSpark;
import dev.bowyer.conformance.ConformanceSuite;
import dev.bowyer.synthetic.SyntheticFlight;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** The words of Chapter 10 recordings pass the conformance kit. */
class ConformanceIT extends ConformanceSuite {
  @Override
  protected String format() {
    return TestSpark.FORMAT;
  }

  @Override
  protected List<Path> samples() throws IOException {
    SyntheticFlight flight =
        new SyntheticFlight().words(1500).wordsPerPacket(40).otherPacketFraction(0.3);
    return List.of(flight.write(Path.of("target/conformance-samples/flight.c10")));
  }
}
