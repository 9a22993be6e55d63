package dev.bowyer.hdf5;

import dev.bowyer.conformance.ConformanceSuite;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

class ConformanceIT extends ConformanceSuite {
  @Override
  protected String format() {
    return "hdf5";
  }

  @Override
  protected List<Path> samples() throws IOException {
    return List.of(Fixtures.writeFile("checksummed_chunks", Path.of("target", "samples")));
  }

  @Override
  protected Map<String, String> options() {
    return Map.of("dataset", "records,grid,name", "rowIndex", "true");
  }
}
