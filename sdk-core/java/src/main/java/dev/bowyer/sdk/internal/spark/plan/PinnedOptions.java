package dev.bowyer.sdk.internal.spark.plan;

import dev.bowyer.sdk.internal.options.ResolvedOptions;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The options of a running stream, with the side files that it read when it started. Spark plans
 * each micro-batch from string options alone, so those carry a key to this registry.
 */
public final class PinnedOptions implements AutoCloseable {
  public static final String KEY_OPTION = "bowyer.pinnedOptions";

  private static final Map<String, ResolvedOptions> REGISTRY = new ConcurrentHashMap<>();

  private final String key = UUID.randomUUID().toString();

  public PinnedOptions(ResolvedOptions options) {
    REGISTRY.put(key, options);
  }

  static Optional<ResolvedOptions> find(Map<String, String> givenOptions) {
    return Optional.ofNullable(givenOptions.get(KEY_OPTION)).map(REGISTRY::get);
  }

  /** Returns the value for {@link #KEY_OPTION}. */
  public String key() {
    return key;
  }

  @Override
  public void close() {
    REGISTRY.remove(key);
  }
}
