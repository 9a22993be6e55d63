package dev.bowyer.conformance;

import dev.bowyer.conformance.Mutation.Kind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/**
 * A corrupt copy of a sample, in a directory whose name describes the change.
 *
 * @param name that of its directory
 * @param sample the name of the sample's directory
 */
record CorruptCopy(String name, Kind kind, Path file, String sample) {
  private static final int TRUNCATION_COUNT = 16;
  private static final int IN_PLACE_COUNT = 48;

  /** Writes the same copies each time. Their count is divided among the samples. */
  static List<CorruptCopy> writeAll(List<Path> samples, Path directory) throws IOException {
    Map<String, CorruptCopy> copies = new LinkedHashMap<>();
    for (int i = 0; i < samples.size(); i++) {
      Path sample = samples.get(i);
      byte[] original = Files.readAllBytes(sample);
      for (Mutation mutation : generateMutations(original.length, samples.size())) {
        String name = mutation.getDirectoryName(i);
        Path file =
            FormatUnderTest.writeCopy(directory.resolve(name), sample, mutation.applyTo(original));
        copies.put(
            name,
            new CorruptCopy(
                name, mutation.kind(), file, FormatUnderTest.getSampleDirectoryName(i)));
      }
    }
    return List.copyOf(copies.values());
  }

  private static List<Mutation> generateMutations(int length, int sampleCount) {
    List<Mutation> mutations = new ArrayList<>(List.of(new Mutation(Kind.EMPTY, 0, 0)));
    if (length < 2) {
      return mutations;
    }
    mutations.add(new Mutation(Kind.NOISE, 0, length));
    Random random = new Random(length);
    // Skips the random numbers of the noise, so that the offsets are independent of it.
    random.nextBytes(new byte[Math.min(length, Mutation.MAX_NOISE_LENGTH)]);
    for (int i = 0; i < Math.max(4, TRUNCATION_COUNT / sampleCount); i++) {
      mutations.add(
          Mutation.createTruncation(
              i == 0 ? length - 1 : Mutation.chooseOffset(random, length, i)));
    }
    for (int i = 0; i < Math.max(6, IN_PLACE_COUNT / sampleCount); i++) {
      mutations.add(Mutation.createInPlace(random, length, i));
    }
    return mutations;
  }
}
