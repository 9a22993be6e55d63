/** Tests that every format should pass. Extend {@link dev.bowyer.conformance.ConformanceSuite}. */
@NullMarked
package dev.bowyer.conformance;

import org.jspecify.annotations.NullMarked;
