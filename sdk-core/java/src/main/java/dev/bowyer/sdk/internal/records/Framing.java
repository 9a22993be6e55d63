package dev.bowyer.sdk.internal.records;

import dev.bowyer.sdk.Frame;
import java.nio.ByteBuffer;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * The maximum record length and the framing methods of a format.
 *
 * @see dev.bowyer.sdk.RecordFormat
 */
public record Framing(
    int maxLength, Function<ByteBuffer, Frame> framer, Predicate<ByteBuffer> mayEnclose) {}
