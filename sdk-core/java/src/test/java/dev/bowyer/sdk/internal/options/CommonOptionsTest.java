package dev.bowyer.sdk.internal.options;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bowyer.sdk.Option;
import java.io.File;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Replays the test vectors that the Python host replays too. */
class CommonOptionsTest {
  private final ObjectMapper mapper = new ObjectMapper();

  @TestFactory
  Stream<DynamicTest> replayVectors() throws IOException {
    JsonNode vectors = mapper.readTree(new File("../test-vectors/common-options.json"));
    return vectors
        .get("cases")
        .valueStream()
        .map(vector -> dynamicTest(vector.get("name").asText(), () -> check(vectors, vector)));
  }

  private void check(JsonNode vectors, JsonNode vector) {
    if (vector.has("errorKeywords")) {
      assertThatThrownBy(() -> resolve(vectors, vector))
          .isInstanceOf(IllegalArgumentException.class)
          .hasMessageContainingAll(
              mapper.convertValue(vector.get("errorKeywords"), String[].class));
      return;
    }
    ObjectNode expected = vectors.get("defaults").deepCopy();
    expected.setAll((ObjectNode) vector.get("resolved"));
    expected.set("corruptColumn", expected.remove("columnNameOfCorruptRecord"));
    // The wheel lacks this option, so the vectors have no value for it.
    expected.put("aggregatePushdown", true);
    assertThat(resolve(vectors, vector))
        .isEqualTo(mapper.convertValue(expected, CommonOptions.class));
  }

  private CommonOptions resolve(JsonNode vectors, JsonNode vector) {
    List<Option<?>> declared =
        (vector.has("formatOptions") ? vector : vectors)
            .get("formatOptions")
            .valueStream()
            .<Option<?>>map(name -> Option.text(name.asText(), ""))
            .toList();
    Map<String, String> given = mapper.convertValue(vector.get("given"), new TypeReference<>() {});
    return ResolvedOptions.resolve(declared, given, "_corrupt_record", new Configuration(false))
        .common();
  }
}
