package dev.bowyer.sdk;

import java.util.List;

/**
 * A file lacks the table that the option {@code table} selects, or no table is selected and the
 * format has no default. Throw it from {@link FormatReader#schema(Input)}. The file then gives no
 * rows. If no file has the table, the query fails and lists the candidates.
 */
public final class MissingTableException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** The names of the file's tables. */
  private final String[] candidates;

  /** Creates the exception. {@code candidates} are the names of the tables that the file has. */
  public MissingTableException(List<String> candidates) {
    super("The file has only the tables " + candidates);
    this.candidates = candidates.toArray(String[]::new);
  }

  /** Returns the names of the tables that the file has. */
  public List<String> candidates() {
    return List.of(candidates);
  }
}
