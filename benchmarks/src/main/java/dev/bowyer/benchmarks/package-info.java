/**
 * Measures Bowyer against other readers. {@link dev.bowyer.benchmarks.BenchmarkCatalog} lists the
 * comparisons, which the {@code *Benchmarks} classes define. The other classes are the harness.
 */
@NullMarked
package dev.bowyer.benchmarks;

import org.jspecify.annotations.NullMarked;
