/**
 * JUnit suites that run inside a Spark driver. The scripts in {@code ci/} launch each with {@code
 * spark-submit} and the packaged jars.
 */
@NullMarked
package dev.bowyer.integration;

import org.jspecify.annotations.NullMarked;
