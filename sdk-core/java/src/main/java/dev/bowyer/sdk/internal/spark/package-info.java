/** The adapter to Spark. Only this package and its subpackages import Spark. */
@NullMarked
package dev.bowyer.sdk.internal.spark;

import org.jspecify.annotations.NullMarked;
