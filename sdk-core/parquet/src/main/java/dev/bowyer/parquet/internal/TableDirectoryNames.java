package dev.bowyer.parquet.internal;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import java.util.Collection;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.lang3.StringUtils;

/**
 * Derives directory names from table names, which come from untrusted data. A result is one path
 * component that no reader treats as hidden, as a glob or as a partition. The results are distinct
 * even on a case-insensitive file system.
 */
public final class TableDirectoryNames {
  private static final int MAX_LENGTH = 100;
  private static final int HASH_LENGTH = 16;

  private TableDirectoryNames() {}

  /** Returns the directory name of each table, in order of table name. */
  public static Map<String, String> assignNames(Collection<String> tables) {
    Map<String, Long> counts =
        tables.stream().collect(groupingBy(TableDirectoryNames::computeCollisionKey, counting()));
    Map<String, String> names = new TreeMap<>();
    for (String table : tables) {
      boolean isUnique = counts.getOrDefault(computeCollisionKey(table), 0L) == 1;
      String suffix = isUnique ? "" : "~" + DigestUtils.sha256Hex(table).substring(0, HASH_LENGTH);
      names.put(table, sanitizeName(table) + suffix);
    }
    return names;
  }

  private static String computeCollisionKey(String table) {
    return sanitizeName(table).toLowerCase(Locale.ROOT);
  }

  private static String sanitizeName(String table) {
    // Spark skips a name that ends with ._COPYING_, so a dot must precede a letter or a digit.
    String name =
        StringUtils.left(table.replaceFirst("^\\P{Alnum}+", ""), MAX_LENGTH)
            .replaceAll("[^\\w.-]|\\.(?!\\p{Alnum})", "_");
    return name.isEmpty() ? "table" : name;
  }
}
