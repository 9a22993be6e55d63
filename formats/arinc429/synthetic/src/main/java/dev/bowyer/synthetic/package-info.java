/**
 * Writes synthetic ARINC 429 recordings. It shares no code with the decoder, so it can serve as a
 * test oracle.
 *
 * <p>{@link dev.bowyer.synthetic.SyntheticFlight} writes complete flights of any size. {@link
 * dev.bowyer.synthetic.Packet} and {@link dev.bowyer.synthetic.Recording} build a Chapter 10 file
 * packet by packet.
 */
@NullMarked
package dev.bowyer.synthetic;

import org.jspecify.annotations.NullMarked;
