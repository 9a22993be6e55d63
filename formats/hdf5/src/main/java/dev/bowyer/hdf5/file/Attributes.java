package dev.bowyer.hdf5.file;

import dev.bowyer.hdf5.file.NumericType.IntegerType;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The attributes of one object by name, with their values as strings and numbers. */
public final class Attributes {
  private static final int MAX_NUMBER_COUNT = 64;

  private final Map<String, Attribute> attributesByName = new HashMap<>();
  private final GlobalHeap heap;

  public Attributes(List<Attribute> attributes, GlobalHeap heap) {
    attributes.forEach(attribute -> attributesByName.putIfAbsent(attribute.getName(), attribute));
    this.heap = heap;
  }

  public boolean contains(String name) {
    return attributesByName.containsKey(name);
  }

  public Optional<Attribute> find(String name) {
    return Optional.ofNullable(attributesByName.get(name));
  }

  /** Returns the value of an attribute that is a single string. */
  public Optional<String> findString(String name) {
    return find(name)
        .flatMap(attribute -> attribute.getStringValue(heap))
        .map(value -> new Utf8Repairer().repairString(value).decodeUtf8());
  }

  /**
   * Returns the values of a numeric attribute of at most 64 elements, each as a {@link BigInteger},
   * a {@link Float} or a {@link Double}. An absent attribute has no values.
   *
   * @return nothing if the attribute has another type or more elements
   */
  public Optional<List<Number>> findNumbers(String name) {
    Attribute attribute = attributesByName.get(name);
    long count = attribute == null ? 0 : attribute.getDataspace().getElementCount();
    if (attribute == null || count == 0) {
      return Optional.of(List.of());
    }
    if (!(attribute.getDatatype() instanceof NumericType type) || count > MAX_NUMBER_COUNT) {
      return Optional.empty();
    }
    Slice value = attribute.getValue();
    List<Number> numbers = new ArrayList<>();
    for (int offset = value.offset(); offset < value.getEndOffset(); offset += (int) type.size()) {
      if (type instanceof IntegerType integer) {
        numbers.add(new BigInteger(integer.formatValue(integer.readLong(value.array(), offset))));
      } else if (type.fitsInFloat()) {
        numbers.add((float) type.readDouble(value.array(), offset));
      } else {
        numbers.add(type.readDouble(value.array(), offset));
      }
    }
    return Optional.of(numbers);
  }

  /** Like {@link #findNumbers}, but also accepts a string that contains one number. */
  public Optional<List<Number>> parseNumbers(String name) {
    try {
      return findNumbers(name).or(() -> findString(name).map(Double::valueOf).map(List::of));
    } catch (NumberFormatException e) {
      return Optional.empty();
    }
  }

  /** Formats the value of an attribute for a message. */
  public String describeValue(String name) {
    Attribute attribute = find(name).orElseThrow();
    return findString(name)
        .map("'%.80s'"::formatted)
        .or(() -> findNumbers(name).map(List::toString))
        .orElse(
            attribute.getDataspace().getElementCount()
                + " values of type "
                + attribute.getDatatype());
  }
}
