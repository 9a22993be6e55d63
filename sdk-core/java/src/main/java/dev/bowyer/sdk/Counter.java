package dev.bowyer.sdk;

/**
 * A metric that a decoder counts.
 *
 * @param name the key under {@code metricsPath}, in {@code snake_case}; the Spark UI shows it with
 *     spaces
 * @param description one line for {@code bowyer describe}
 */
public record Counter(String name, String description) {}
