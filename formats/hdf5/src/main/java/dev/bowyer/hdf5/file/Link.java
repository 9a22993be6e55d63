package dev.bowyer.hdf5.file;

/** The target of a name in a group. */
public sealed interface Link {
  /** A link to the object at an address in this file. */
  record Hard(long address) implements Link {}

  /** A link to a path in this file. */
  record Soft(String target) implements Link {}

  /** A link to another file or a user-defined link. Its target is never opened. */
  record External(String target) implements Link {
    public String getErrorMessage() {
      return "The external link to " + target + " is not supported.";
    }
  }
}
