package dev.bowyer.examples.dataflash.parser;

import java.text.ParseException;
import java.util.ArrayList;
import java.util.List;

/** The name and layout of a message type, as a {@code FMT} message defines them. */
public record MessageFormat(String name, int bodyLength, List<Field> fields) {
  /** The format of {@code FMT} itself. */
  static final MessageFormat FMT =
      new MessageFormat(
          "FMT",
          86,
          List.of(
              new Field("Type", FieldType.UINT8, 0),
              new Field("Length", FieldType.UINT8, 1),
              new Field("Name", FieldType.CHAR4, 2),
              new Field("Format", FieldType.CHAR16, 6),
              new Field("Columns", FieldType.CHAR64, 22)));

  /**
   * Parses a definition. A field without a label is named by its index, as in {@code field_3}.
   *
   * @param codes a character for each field's type
   * @param labels the names of the fields, separated by commas
   */
  static MessageFormat parse(String name, int bodyLength, String codes, String labels)
      throws ParseException {
    String[] names = labels.split(",", -1);
    List<Field> fields = new ArrayList<>();
    int offset = 0;
    for (int i = 0; i < codes.length(); i++) {
      FieldType type = FieldType.findByCode(codes.charAt(i)).orElse(null);
      if (type == null) {
        throw new ParseException(name + " has the unknown field type '" + codes.charAt(i) + "'", i);
      } else if (type == FieldType.CHAR64 && name.equals("FILE")) {
        type = FieldType.BYTES64;
      }
      boolean hasLabel = i < names.length && !names[i].isEmpty();
      fields.add(new Field(hasLabel ? names[i] : "field_" + i, type, offset));
      offset += type.getSize();
    }
    if (offset != bodyLength) {
      throw new ParseException(
          name + " has a body of " + bodyLength + " bytes, but fields of " + offset + " bytes", 0);
    }
    return new MessageFormat(name, bodyLength, fields);
  }
}
