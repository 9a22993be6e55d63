package dev.bowyer.arinc429.report;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;

/** Formats numbers for display, independently of the locale. */
final class NumberFormats {
  private NumberFormats() {}

  /** Returns, for example, "1 word" or "1,024 words". */
  static String formatCount(long count, String noun) {
    return formatInteger(count) + " " + noun + (count == 1 ? "" : noun.endsWith("s") ? "es" : "s");
  }

  static String formatInteger(long value) {
    return String.format(Locale.ROOT, "%,d", value);
  }

  static String formatIfNonZero(long count) {
    return count == 0 ? "" : formatInteger(count);
  }

  static String formatDecimal(double value, int significantDigits) {
    return new BigDecimal(value, new MathContext(significantDigits))
        .stripTrailingZeros()
        .toPlainString();
  }

  /** Formats {@code count / total}. A proper fraction is never rounded to 0% or 100%. */
  static String formatPercent(long count, long total) {
    double percent = 100.0 * count / total;
    return count == total
        ? "100%"
        : percent < 0.1 ? "<0.1%" : percent > 99.9 ? ">99.9%" : formatDecimal(percent, 3) + "%";
  }

  static String formatDuration(long micros) {
    long seconds = Math.round(micros / 1e6);
    if (micros < 1_000_000) {
      return formatDecimal(micros / 1e3, 3) + " ms";
    } else if (seconds < 60) {
      return formatDecimal(micros / 1e6, 3) + " s";
    } else if (seconds < 3600) {
      return seconds / 60 + " min " + seconds % 60 + " s";
    } else if (seconds < 100 * 3600) {
      return seconds / 3600 + " h " + seconds / 60 % 60 + " min";
    }
    return formatInteger(seconds / 86_400) + " d " + seconds / 3600 % 24 + " h";
  }

  /** Formats seconds since midnight as, for example, "16:47:12". */
  static String formatTimeOfDay(long seconds) {
    return String.format(
        Locale.ROOT, "%02d:%02d:%02d", seconds / 3600, seconds / 60 % 60, seconds % 60);
  }
}
