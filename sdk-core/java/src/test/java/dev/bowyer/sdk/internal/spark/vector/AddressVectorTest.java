package dev.bowyer.sdk.internal.spark.vector;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.stream.Stream;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.DecimalVector;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AddressVectorTest {
  @ParameterizedTest
  @ValueSource(ints = {0, 4, 20})
  void readsDecimalsAroundTheLimitsOfALong(int scale) {
    List<BigDecimal> expected =
        Stream.of(
                BigInteger.ZERO,
                BigInteger.TEN.pow(18),
                BigInteger.TWO.pow(63),
                BigInteger.TWO.pow(64))
            .flatMap(limit -> Stream.of(limit, limit.negate()))
            .flatMap(limit ->
                Stream.of(limit.subtract(BigInteger.ONE), limit, limit.add(BigInteger.ONE)))
            .map(unscaled -> new BigDecimal(unscaled, scale))
            .toList();
    try (RootAllocator allocator = new RootAllocator();
        DecimalVector decimals = new DecimalVector("energy", allocator, 20, scale)) {
      for (int row = 0; row < expected.size(); row++) {
        decimals.setSafe(row, expected.get(row));
      }
      decimals.setValueCount(expected.size() + 1);
      BorrowedVector view = BorrowedVector.wrap(decimals);
      view.bind(expected.size() + 1);
      for (int row = 0; row < expected.size(); row++) {
        assertThat(view.getDecimal(row, 20, scale).toJavaBigDecimal()).isEqualTo(expected.get(row));
      }
      assertThat(view.getDecimal(expected.size(), 20, scale)).isNull();
    }
  }
}
