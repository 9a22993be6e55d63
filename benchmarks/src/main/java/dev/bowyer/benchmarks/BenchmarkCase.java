package dev.bowyer.benchmarks;

/** A reader and a query. It is measured once, even if several comparisons use it. */
record BenchmarkCase(ReaderUnderTest reader, Query query) {
  String name() {
    return reader.name() + ": " + query.name();
  }
}
