/** The bridge to a Rust decoder. */
@NullMarked
package dev.bowyer.sdk.internal.jni;

import org.jspecify.annotations.NullMarked;
