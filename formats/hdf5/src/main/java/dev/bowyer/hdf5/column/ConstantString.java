package dev.bowyer.hdf5.column;

import dev.bowyer.hdf5.file.Datatype;
import org.jspecify.annotations.Nullable;

/** The type of a string that has the same value in every row, and is not stored. */
public record ConstantString(@Nullable String value) implements Datatype {
  @Override
  public long size() {
    return 0;
  }

  @Override
  public String toString() {
    return "string";
  }
}
