package dev.bowyer.hdf5;

import com.code_intelligence.jazzer.api.HookType;
import com.code_intelligence.jazzer.api.MethodHook;
import dev.bowyer.sdk.BadFileException;
import dev.bowyer.sdk.testing.Read;
import dev.bowyer.sdk.testing.Read.Outcome;
import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** The fuzz target of {@code ci/fuzz}. Any input must yield rows, bad records or a bad file. */
public final class Hdf5Fuzzer {
  private static final int MAX_DATASET_COUNT = 4;
  private static final int MAX_ROW_COUNT = 200;

  private Hdf5Fuzzer() {}

  public static void fuzzerTestOneInput(byte[] file) throws IOException {
    if (file.length == 0) {
      // The SDK does not open an empty file.
      return;
    }
    tryRead(createRead(file).option("view", "attributes"));
    List<Object> paths =
        tryRead(createRead(file).option("view", "tree"))
            .map(tree -> tree.column("path"))
            .orElse(List.of());
    int seed = Arrays.hashCode(file) >>> 2;
    for (int i = 0; i < Math.min(MAX_DATASET_COUNT, paths.size()); i++) {
      String path = (String) paths.get((seed + i) % paths.size());
      // Other characters have a meaning in the syntax of the option dataset.
      if (path.matches("(/\\w+)+")) {
        tryRead(
            createRead(file)
                .option("dataset", path)
                .option("maskAndScale", Boolean.toString(seed % 2 == 0))
                .option("coordinates", Boolean.toString(seed % 7 < 4))
                .option("rowDims", seed % 3 == 0 ? "all" : "1")
                .splitCount(1 + seed % 5 / 3));
      }
    }
  }

  /** Accepts every structure checksum, because the fuzzer cannot compute one for a mutated file. */
  @MethodHook(
      type = HookType.REPLACE,
      targetClassName = "dev.bowyer.hdf5.file.Cursor",
      targetMethod = "compareChecksums")
  public static void skipChecksumComparison(
      MethodHandle method, Object cursor, Object[] arguments, int hookId) {}

  private static Read createRead(byte[] file) {
    return new Read(file).memoryLimit(160 << 20).limit(MAX_ROW_COUNT).batchSize(64);
  }

  private static Optional<Outcome> tryRead(Read read) throws IOException {
    try {
      return Optional.of(read.run(new Hdf5Source()));
    } catch (BadFileException e) {
      return Optional.empty();
    }
  }
}
