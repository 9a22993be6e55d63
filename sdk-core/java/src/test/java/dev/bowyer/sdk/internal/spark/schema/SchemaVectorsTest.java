package dev.bowyer.sdk.internal.spark.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.bowyer.sdk.FormatReader;
import java.io.File;
import java.io.IOException;
import java.util.Arrays;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MetadataBuilder;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Replays the schema evolution vectors that the Python host replays too. */
class SchemaVectorsTest {
  @TestFactory
  Stream<DynamicTest> typesFit() throws IOException {
    return readVectors("fits")
        .map(vector ->
            dynamicTest(
                vector.toString(),
                () ->
                    assertThat(
                            TypeEvolution.fits(
                                DataType.fromDDL(vector.get("fileType").asText()),
                                DataType.fromDDL(vector.get("tableType").asText())))
                        .isEqualTo(vector.get("fits").asBoolean())));
  }

  @TestFactory
  Stream<DynamicTest> schemasMerge() throws IOException {
    return readVectors("merges")
        .map(vector ->
            dynamicTest(
                vector.get("name").asText(),
                () -> {
                  DataType merged = new StructType();
                  for (JsonNode schema : vector.get("schemas")) {
                    merged =
                        merged == null
                            ? null
                            : TypeEvolution.merge(merged, StructType.fromDDL(schema.asText()));
                  }
                  assertThat(merged)
                      .isEqualTo(
                          vector.has("merged")
                              ? StructType.fromDDL(vector.get("merged").asText())
                              : null);
                }));
  }

  @TestFactory
  Stream<DynamicTest> namesMatch() throws IOException {
    return readVectors("nameMatching")
        .map(vector ->
            dynamicTest(
                vector.get("name").asText(),
                () -> {
                  StructType file = createStruct(vector, "file");
                  assertThat(
                          Arrays.stream(
                                  FieldMatcher.matchFields(createStruct(vector, "table"), file))
                              .mapToObj(index ->
                                  index == FieldMatcher.ABSENT ? null : file.apply(index).name())
                              .toList())
                      .isEqualTo(
                          vector.get("matches").valueStream().map(JsonNode::textValue).toList());
                }));
  }

  private static StructType createStruct(JsonNode vector, String side) {
    StructType struct = new StructType();
    for (JsonNode name : vector.get(side + "Names")) {
      MetadataBuilder metadata = new MetadataBuilder();
      if (vector.has(side + "Ids")) {
        metadata.putString(
            FormatReader.FIELD_ID_KEY, vector.get(side + "Ids").get(struct.size()).asText());
      }
      struct = struct.add(name.asText(), DataTypes.IntegerType, true, metadata.build());
    }
    return struct;
  }

  private static Stream<JsonNode> readVectors(String kind) throws IOException {
    return new ObjectMapper()
        .readTree(new File("../test-vectors/schema-evolution.json"))
        .get(kind)
        .valueStream();
  }
}
