package dev.bowyer.benchmarks;

/**
 * The result of a query.
 *
 * @param rowCount the number of rows that the query consumed
 * @param digest the aggregate values as text, which do not depend on row order
 */
record QueryResult(long rowCount, String digest) {
  static final QueryResult EMPTY = new QueryResult(0, "");
}
