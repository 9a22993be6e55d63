package dev.bowyer.sdk.internal.sequential;

import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs a body on its own thread, and only while the caller waits in {@link #resume}. The two
 * therefore share data without locks, and a task never uses more than one core.
 */
final class Coroutine {
  private static final Logger LOG = LoggerFactory.getLogger(Coroutine.class);
  private static final Duration STOP_TIMEOUT = Duration.ofSeconds(5);

  private final Semaphore bodyPermit = new Semaphore(0);
  private final Semaphore callerPermit = new Semaphore(0);
  private final Thread thread;
  private boolean started;
  private boolean finished;
  private @Nullable Throwable failure;
  private volatile boolean stopped;

  Coroutine(String threadName, Runnable body) {
    this.thread = new Thread(() -> runBody(body), threadName);
    thread.setDaemon(true);
  }

  /** Runs the body until it suspends or ends, and throws what the body throws. */
  void resume() throws InterruptedIOException {
    if (started) {
      bodyPermit.release();
    } else {
      started = true;
      thread.start();
    }
    try {
      callerPermit.acquire();
    } catch (InterruptedException e) {
      stopped = true;
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("Interrupted while waiting for " + thread.getName());
    }
    if (failure instanceof Error e) {
      throw e;
    } else if (failure instanceof RuntimeException e) {
      throw e;
    }
  }

  boolean isFinished() {
    return finished;
  }

  /** Called by the body to return to the caller until the next {@link #resume}. */
  void suspend() {
    checkRunning();
    callerPermit.release();
    bodyPermit.acquireUninterruptibly();
    checkRunning();
  }

  /** Called by the body. It throws {@link StopSignal} after {@link #stop}. */
  void checkRunning() {
    if (stopped) {
      throw new StopSignal();
    }
  }

  /** Unwinds the body, and waits for it to end. */
  void stop() {
    stopped = true;
    if (!started || finished) {
      return;
    }
    bodyPermit.release();
    try {
      thread.join(STOP_TIMEOUT.toMillis());
      if (thread.isAlive()) {
        LOG.warn(
            "The thread '{}' did not stop within {} s. Its parser must let errors propagate.",
            thread.getName(),
            STOP_TIMEOUT.toSeconds());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    thread.interrupt();
  }

  private void runBody(Runnable body) {
    try {
      body.run();
    } catch (RuntimeException | Error e) {
      failure = e;
    } finally {
      finished = true;
      callerPermit.release();
    }
  }
}
