package ${package};

import dev.bowyer.conformance.ConformanceSuite;
import java.nio.file.Path;
import java.util.List;

/** Bowyer's checks of splitting, push-down, streaming, corrupt input and memory leaks. */
class ConformanceIT extends ConformanceSuite {
  @Override
  protected String format() {
    return "${formatName}";
  }

  @Override
  protected List<Path> samples() {
    return List.of(Path.of("samples/readings.bin"));
  }
}
