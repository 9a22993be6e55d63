/**
 * Turns a decoder of bytes into a Spark file source.
 *
 * <p>A format with a Rust decoder extends {@link dev.bowyer.sdk.NativeSource}. A format with a JVM
 * decoder extends {@link dev.bowyer.sdk.BowyerSource} and supplies a {@link
 * dev.bowyer.sdk.FormatReader}, which for a stream of records is a {@link
 * dev.bowyer.sdk.RecordFormat}. Packages named {@code internal} may change in any release.
 */
@NullMarked
package dev.bowyer.sdk;

import org.jspecify.annotations.NullMarked;
