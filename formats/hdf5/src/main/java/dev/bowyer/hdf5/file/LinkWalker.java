package dev.bowyer.hdf5.file;

import dev.bowyer.sdk.BadFileException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Traverses the links of a file depth first, and enters each group once. */
public final class LinkWalker {
  private static final int MAX_DEPTH = 256;

  /**
   * One visited link.
   *
   * @param object the target of a hard link, or null if its object header cannot be read
   * @param firstPath the path at which the object was first visited, or null on the first visit
   * @param error the reason why the object, or the links of a group, cannot be read
   */
  public record Entry(
      String path,
      Link link,
      @Nullable Hdf5Object object,
      @Nullable String firstPath,
      @Nullable String error) {}

  private record Frame(String groupPath, Iterator<Map.Entry<String, Link>> links) {}

  private final Hdf5File file;
  private final Deque<Frame> stack = new ArrayDeque<>();
  private final Map<Long, String> firstPathsByAddress = new HashMap<>();

  LinkWalker(Hdf5File file) {
    this.file = file;
    Map<String, Link> rootLink = Map.of("", new Link.Hard(file.getRoot().getAddress()));
    stack.push(new Frame("/", rootLink.entrySet().iterator()));
  }

  /** Returns the next link, or null after the last. */
  @Nullable Entry nextEntry() {
    while (!stack.isEmpty()) {
      Frame frame = stack.getFirst();
      if (frame.links.hasNext()) {
        Map.Entry<String, Link> link = frame.links.next();
        return visitLink(Hdf5File.joinPath(frame.groupPath, link.getKey()), link.getValue());
      }
      stack.pop();
    }
    return null;
  }

  private Entry visitLink(String path, Link link) {
    if (!(link instanceof Link.Hard hard)) {
      return new Entry(path, link, null, null, null);
    }
    String firstPath = firstPathsByAddress.putIfAbsent(hard.address(), path);
    Hdf5Object object = null;
    try {
      object = file.readObject(hard.address());
      if (firstPath == null && object.isGroup()) {
        if (stack.size() > MAX_DEPTH) {
          throw new BadFileException(
              "Cannot list a group at depth %d. The limit is %d."
                  .formatted(stack.size(), MAX_DEPTH));
        }
        stack.push(new Frame(path, file.getLinks(object).entrySet().iterator()));
      }
      return new Entry(path, link, object, firstPath, null);
    } catch (BadFileException e) {
      return new Entry(path, link, object, firstPath, e.getMessage());
    }
  }
}
