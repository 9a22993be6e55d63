package dev.bowyer.sdk.internal.spark.vector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.File;
import java.io.IOException;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Field;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Replays the type widening vectors that the Python host replays too. */
class SparkTypesTest {
  private final ObjectMapper mapper = new ObjectMapper();

  @TestFactory
  Stream<DynamicTest> replayVectors() throws IOException {
    return mapper
        .readTree(new File("../test-vectors/type-widening.json"))
        .get("cases")
        .valueStream()
        .map(vector -> dynamicTest(vector.get("name").asText(), () -> check(vector)));
  }

  private void check(JsonNode vector) {
    Field field = mapper.convertValue(vector.get("field"), Field.class);
    if (vector.has("errorKeywords")) {
      assertThatThrownBy(() -> SparkTypes.convertType(field))
          .hasMessageContainingAll(
              mapper.convertValue(vector.get("errorKeywords"), String[].class));
    } else {
      assertThat(SparkTypes.convertType(field).catalogString())
          .isEqualTo(vector.get("sparkType").asText());
    }
  }
}
