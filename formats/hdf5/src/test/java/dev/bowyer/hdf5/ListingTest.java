package dev.bowyer.hdf5;

import static dev.bowyer.hdf5.Fixtures.SOURCE;
import static dev.bowyer.hdf5.Fixtures.createRead;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bowyer.sdk.testing.Read.Outcome;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class ListingTest {
  private static List<Object> createRow(Object... values) {
    return Arrays.asList(values);
  }

  private static Outcome readView(String fixture, String view) throws IOException {
    return createRead(fixture).option("view", view).run(SOURCE);
  }

  @Test
  void treeDescribesEachDataset() throws IOException {
    assertThat(readView("readings", "tree").rows())
        .startsWith(
            createRow("/", "group", null, null, null, null, null, null, null),
            createRow(
                "/flat", "dataset", "int16", List.of(1000L), null, List.of(), 2000L, null, null),
            createRow(
                "/grid",
                "dataset",
                "int32",
                List.of(1000L, 4L),
                List.of(30L, 2L),
                List.of("shuffle", "deflate"),
                16000L,
                null,
                null));
  }

  @Test
  void treeShowsLinkTargetsAndVisitsEachGroupOnce() throws IOException {
    assertThat(readView("granule", "tree").rows())
        .hasSize(22)
        .contains(
            createRow("/META/root", "group", null, null, null, null, null, "/", null),
            createRow("/shortcut", "soft link", null, null, null, null, null, "/BEAM1", null));
  }

  @Test
  void treeListsAllLinksOfLargeGroup() throws IOException {
    assertThat(readView("group_of_8000_links", "tree").column("path"))
        .hasSize(8_003)
        .contains("/many/7999");
  }

  @Test
  void stringAttributesHaveTextAndExactBytes() throws IOException {
    byte[] pickle = {(byte) 0x80, 4, 'K', 1, '.'};
    assertThat(readView("granule", "attributes").rows())
        .map(List::toArray)
        .contains(
            new Object[] {
              "/BEAM0/lat",
              "long_name",
              "string",
              List.of(),
              "Latitude",
              "Latitude".getBytes(UTF_8),
              null
            },
            new Object[] {
              "/META/pickled", "state", "string(5)", List.of(), "\ufffd\004K\001.", pickle, null
            });
  }

  @Test
  void nonStringAttributesAreJson() throws IOException {
    assertThat(readView("latest_compound_enum_and_bool", "attributes").column("value"))
        .containsExactly(
            "true", "{\"ok\":true,\"color\":\"BLUE\",\"position\":{\"x\":1.5,\"y\":[2.0,3.0]}}");
  }

  @Test
  void resolvesReferenceInFileWithPrependedUserBlock() throws IOException {
    assertThat(readView("prepended_user_block", "attributes").column("value"))
        .containsExactly("/x");
  }

  @Test
  void readsDenseAttributesWithSkippedBlocksAndHugeObjects() throws IOException {
    assertThat(readView("dense_and_huge_attributes", "attributes").column("value"))
        .hasSize(15)
        .startsWith(
            "[" + "1.0,".repeat(8_999) + "1.0]",
            "[" + "2.0,".repeat(8_999) + "2.0]",
            "s".repeat(3_000),
            "0");
  }

  @Test
  void corruptObjectHeaderAffectsOnlyItsOwnRow() throws IOException {
    byte[] file = Fixtures.getFile("maxshape_larger_than_shape");
    int headerAddress = Fixtures.findOffsets(file, "OHDR".getBytes(UTF_8))[1];
    file[headerAddress + 30] ^= 1;
    Outcome tree = createRead(file).option("view", "tree").run(SOURCE);
    assertThat(tree.column("type")).containsExactly(null, "int32", null);
    assertThat(tree.column("error").get(2))
        .asString()
        .startsWith("Invalid checksum in object header at byte " + headerAddress + ": 0x");
    assertThat(createRead(file).option("view", "attributes").run(SOURCE).column("object"))
        .containsExactly("/fixed");
  }
}
