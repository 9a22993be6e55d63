package dev.bowyer.conformance;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.count;
import static org.apache.spark.sql.functions.hash;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.sum;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructType;

/**
 * The result of a read of many files, by the name of each file's directory.
 *
 * @param corrupt the files with corrupt-record rows
 */
record ReadDigest(Map<String, FileDigest> digests, Set<String> corrupt) {
  static final String CORRUPT = "_corrupt_record";

  /** The count and hash of one file's valid rows. */
  record FileDigest(long rows, long hash) {
    static final FileDigest NONE = new FileDigest(0, 0);
  }

  /** Runs the read, and digests the columns of {@code schema}. */
  static ReadDigest of(Dataset<Row> rows, StructType schema) {
    Column[] columns =
        Arrays.stream(schema.names()).map(FormatUnderTest::quoteColumn).toArray(Column[]::new);
    boolean hasCorruptColumn = List.of(rows.columns()).contains(CORRUPT);
    ReadDigest outcome = new ReadDigest(new HashMap<>(), new HashSet<>());
    for (Row group :
        rows.select(
                col("_metadata.file_path").as("file"),
                (hasCorruptColumn ? col(CORRUPT).isNotNull() : lit(false)).as("corrupt"),
                hash(columns).as("hash"))
            .coalesce(1)
            .groupBy("file", "corrupt")
            .agg(count("*"), sum("hash"))
            .collectAsList()) {
      String name = getParentName(group.getString(0));
      if (group.getBoolean(1)) {
        outcome.corrupt().add(name);
      } else {
        outcome.digests().put(name, new FileDigest(group.getLong(2), group.getLong(3)));
      }
    }
    return outcome;
  }

  FileDigest getDigest(String name) {
    return digests.getOrDefault(name, FileDigest.NONE);
  }

  /** Returns where the last bad record of each file ends, from {@code badRecordsPath}. */
  static Map<String, Long> readRecordedEnds(Path entries) throws IOException {
    ObjectMapper json = new ObjectMapper();
    Map<String, Long> ends = new HashMap<>();
    try (Stream<Path> tree = Files.walk(entries)) {
      for (Path file : tree.filter(Files::isRegularFile).toList()) {
        if (file.getFileName().toString().startsWith(".")) {
          continue;
        }
        for (String line : Files.readAllLines(file)) {
          JsonNode entry = json.readTree(line);
          long end = entry.path("offset").asLong() + entry.path("length").asLong();
          ends.merge(getParentName(entry.path("path").asText()), end, Math::max);
        }
      }
    }
    return ends;
  }

  private static String getParentName(String path) {
    return new org.apache.hadoop.fs.Path(path).getParent().getName();
  }
}
