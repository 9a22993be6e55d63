/** Executor-side reading, shared by V1 and V2. */
@NullMarked
package dev.bowyer.sdk.internal.spark.task;

import org.jspecify.annotations.NullMarked;
