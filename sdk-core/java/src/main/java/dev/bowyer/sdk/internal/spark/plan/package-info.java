/** Driver-side validation and planning, shared by V1 and V2. */
@NullMarked
package dev.bowyer.sdk.internal.spark.plan;

import org.jspecify.annotations.NullMarked;
