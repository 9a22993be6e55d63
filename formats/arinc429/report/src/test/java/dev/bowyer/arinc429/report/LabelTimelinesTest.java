package dev.bowyer.arinc429.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests how SDIs are classified without an ICD, for each of several bucket widths. */
class LabelTimelinesTest {
  private static final int STEP_COUNT = 30_000;
  private static final long PERIOD_MICROS = 20_000;

  private static boolean hasIndependentSdis(long bucketWidth, IntFunction<IntStream> getSdis) {
    LabelTimelines timelines = new LabelTimelines();
    for (int step = 0; step < STEP_COUNT; step++) {
      long time = step * PERIOD_MICROS;
      Timeline.Bucket bucket = new Timeline.Bucket(new Extent(time, time, 1), time);
      getSdis
          .apply(step)
          .forEach(sdi -> timelines.addBucket((byte) sdi, time / bucketWidth, bucket));
    }
    Extent fileTimes = new Extent(0, (STEP_COUNT - 1) * PERIOD_MICROS, STEP_COUNT);
    return timelines.hasIndependentSdis(fileTimes, bucketWidth);
  }

  private static boolean isInGap(int step) {
    return step > 10_000 && step < 12_000;
  }

  @ParameterizedTest
  @ValueSource(longs = {1000, 50_000, 1_000_000})
  void silentSourceIsIndependentAtAnyRatioOfRates(long bucketWidth) {
    for (int[] divisors : new int[][] {{1, 1}, {1, 50}, {50, 1}}) {
      IntFunction<IntStream> getSdis =
          step ->
              IntStream.of(0, 1)
                  .filter(sdi -> step % divisors[sdi] == 0 && (sdi == 0 || !isInGap(step)));
      assertThat(hasIndependentSdis(bucketWidth, getSdis))
          .as("%d:%d", divisors[0], divisors[1])
          .isTrue();
    }
  }

  @ParameterizedTest
  @ValueSource(longs = {1000, 50_000, 1_000_000})
  void lowBitsOfASeededRandomWalkAreData(long bucketWidth) {
    for (int seed = 0; seed < 12; seed++) {
      Random random = new Random(seed);
      double[] values = new double[STEP_COUNT];
      for (int step = 1; step < STEP_COUNT; step++) {
        values[step] = values[step - 1] + random.nextGaussian() * Math.pow(10, seed % 4 - 2);
      }
      boolean hasDropout = seed % 3 == 0;
      IntFunction<IntStream> getSdis =
          step ->
              IntStream.of((int) Math.floor(values[step]) & 3)
                  .filter(sdi -> !hasDropout || !isInGap(step));
      assertThat(hasIndependentSdis(bucketWidth, getSdis)).as("seed %d", seed).isFalse();
    }
  }
}
