package dev.bowyer.conformance;

import java.io.File;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/**
 * What {@link MutationWorker} runs. Mutation {@code index} is the same in every JVM.
 *
 * @param timeout for each mutation
 * @param memoryLimit in bytes, for each of the Java heap, Arrow memory and the Rust heap
 * @param rowLimit the row count after which a read stops: a changed dimension can describe a valid
 *     file with trillions of rows
 */
record MutationPlan(
    String format,
    Map<String, String> options,
    List<File> samples,
    int mutationCount,
    Duration timeout,
    long memoryLimit,
    long rowLimit)
    implements Serializable {

  int getSampleIndex(int index) {
    return index % samples.size();
  }

  /** Returns mutation {@code index}, whose sample has {@code length} bytes. */
  Mutation createMutation(int index, int length) {
    SplittableRandom random = new SplittableRandom(index);
    int iteration = index / samples.size();
    // The period is odd, so that truncations have both uniform and biased offsets.
    return iteration % 11 == 0
        ? Mutation.createTruncation(Mutation.chooseOffset(random, length, iteration))
        : Mutation.createInPlace(random, length, iteration);
  }
}
