package dev.bowyer.hdf5.table;

import org.apache.commons.io.FilenameUtils;

/** The wildcards {@code *} and {@code ?} in one path component. A backslash escapes either. */
final class NamePattern {
  private NamePattern() {}

  static boolean containsWildcard(String pattern) {
    String masked = maskEscapes(pattern);
    return masked.contains("*") || masked.contains("?");
  }

  static boolean matches(String pattern, String name) {
    return FilenameUtils.wildcardMatch(
        name.replace('*', '\0').replace('?', '/'), maskEscapes(pattern));
  }

  static String unescape(String pattern) {
    return pattern.replace("\\*", "*").replace("\\?", "?");
  }

  /** Replaces each escaped wildcard with one of the two characters that no link name contains. */
  private static String maskEscapes(String pattern) {
    return pattern.replace("\\*", "\0").replace("\\?", "/");
  }
}
