/** The common options, option validation and side files. */
@NullMarked
package dev.bowyer.sdk.internal.options;

import org.jspecify.annotations.NullMarked;
