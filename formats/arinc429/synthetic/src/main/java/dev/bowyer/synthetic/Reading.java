package dev.bowyer.synthetic;

import org.jspecify.annotations.Nullable;

/**
 * The expected result of decoding one word with one ICD definition.
 *
 * @param value the transmitted value at the field's resolution, or null if {@code status} is not
 *     {@code normal}
 * @param text the text of a time, date or named state, with the same condition
 */
public record Reading(
    String parameter,
    @Nullable Double value,
    @Nullable String text,
    @Nullable String unit,
    String status) {}
