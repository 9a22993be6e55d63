package dev.bowyer.sdk.internal.jni;

import dev.bowyer.sdk.internal.jni.Messages.LogRecord;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** Passes the records of a library's {@code log} crate to the logger {@code bowyer.FORMAT}. */
final class NativeLog {
  /** The levels 1 to 5 of the {@code log} crate. */
  private static final List<Level> LEVELS =
      List.of(Level.ERROR, Level.WARN, Level.INFO, Level.DEBUG, Level.TRACE);

  private final Bridge bridge;
  private final Logger logger;

  NativeLog(Bridge bridge, String format) {
    this.bridge = bridge;
    this.logger = LoggerFactory.getLogger("bowyer." + format);
  }

  /** Makes the library discard the records that the logger would discard now. */
  void updateLevel() {
    bridge.setLogLevel((int) LEVELS.stream().filter(logger::isEnabledForLevel).count());
  }

  /** Logs the records that the library has queued. */
  void forwardRecords() {
    byte[] json = bridge.drainLog();
    if (json != null) {
      for (LogRecord record : Messages.decode(json, LogRecord[].class)) {
        logger.atLevel(LEVELS.get(record.level() - 1)).log("{}", record.message());
      }
    }
  }
}
