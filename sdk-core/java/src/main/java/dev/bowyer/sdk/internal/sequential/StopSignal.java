package dev.bowyer.sdk.internal.sequential;

/** Unwinds a parser. It is an error, so that a parser that catches exceptions does not catch it. */
final class StopSignal extends Error {
  private static final long serialVersionUID = 1;

  StopSignal() {
    super("The query needs no more of this file. Let this error propagate.", null, false, false);
  }
}
