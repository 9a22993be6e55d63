package dev.bowyer.hdf5.file;

import java.util.Arrays;

/** Bob Jenkins's lookup3 hash, which is the checksum of the newer HDF5 structures. */
final class Lookup3 {
  private static final int[] MIX_ROTATIONS = {4, 6, 8, 16, 19, 4};
  private static final int[] FINAL_ROTATIONS = {14, 11, 25, 16, 4, 14, 24};

  private Lookup3() {}

  static int computeHash(byte[] bytes, int offset, int length) {
    int seed = 0xdeadbeef + length;
    int[] state = {seed, seed, seed};
    if (length == 0) {
      return seed;
    }
    int end = offset + length;
    for (; end - offset > 12; offset += 12) {
      addBlock(state, bytes, offset);
      for (int step = 0; step < MIX_ROTATIONS.length; step++) {
        int operand = state[(step + 2) % 3];
        state[step % 3] =
            (state[step % 3] - operand) ^ Integer.rotateLeft(operand, MIX_ROTATIONS[step]);
        state[(step + 2) % 3] += state[(step + 1) % 3];
      }
    }
    addBlock(state, Arrays.copyOf(Arrays.copyOfRange(bytes, offset, end), 12), 0);
    for (int step = 0; step < FINAL_ROTATIONS.length; step++) {
      int operand = state[(step + 1) % 3];
      int target = (step + 2) % 3;
      state[target] =
          (state[target] ^ operand) - Integer.rotateLeft(operand, FINAL_ROTATIONS[step]);
    }
    return state[2];
  }

  private static void addBlock(int[] state, byte[] bytes, int offset) {
    for (int i = 0; i < 3; i++) {
      state[i] += LittleEndian.getInt(bytes, offset + 4 * i);
    }
  }
}
