package dev.bowyer.examples.dataflash;

import dev.bowyer.conformance.ConformanceSuite;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Bowyer's checks of push-down, streaming, corrupt input and memory leaks. */
class ConformanceIT extends ConformanceSuite {
  @Override
  protected String format() {
    return "dataflash";
  }

  @Override
  protected List<Path> samples() {
    return List.of(SyntheticLog.SAMPLE);
  }

  @Override
  protected Map<String, String> options() {
    return Map.of("table", "POSN");
  }
}
