package dev.bowyer.arinc429.report;

import static java.util.Objects.requireNonNullElse;

import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/**
 * A row of the ICD, as the connector lists it.
 *
 * @param index its index in the ICD
 * @param busName the name of the bus that it is restricted to
 * @param hasDataInSdiBits whether its field uses bit 9 or 10 as data
 * @param states the state names of a discrete, such as {@code 0=UP|1=DOWN}
 */
record ParameterDefinition(
    int index,
    String name,
    BusLabel label,
    @Nullable String busName,
    @Nullable Byte sdi,
    boolean hasDataInSdiBits,
    String unit,
    String states) {
  private static final int SDI_MSB = 10;
  private static final int SDI_LSB = 9;

  static ParameterDefinition fromRow(int index, Row row) {
    return new ParameterDefinition(
        index,
        row.getAs("parameter"),
        BusLabel.fromRow(row),
        row.getAs("bus_name"),
        row.getAs("sdi"),
        isDataInSdiBits(row.<Integer>getAs("msb"), row.<Integer>getAs("lsb")),
        requireNonNullElse(row.getAs("unit"), ""),
        requireNonNullElse(row.getAs("states"), ""));
  }

  /** A field of exactly bits 10-9 is taken for the SDI itself. */
  private static boolean isDataInSdiBits(int msb, int lsb) {
    return lsb <= SDI_MSB && msb >= SDI_LSB && !(msb == SDI_MSB && lsb == SDI_LSB);
  }

  boolean matchesLabel(BusLabel recorded) {
    return label.octal().equals(recorded.octal()) && label.bus().matchesBus(recorded.bus());
  }

  /** Returns whether this definition can have produced a row with these values. */
  boolean matchesRow(
      BusLabel recorded,
      @Nullable String recordedBusName,
      @Nullable Byte recordedSdi,
      @Nullable String recordedUnit) {
    return matchesLabel(recorded)
        && (busName == null || busName.equals(recordedBusName))
        && (sdi == null || sdi.equals(recordedSdi))
        && unit.equals(requireNonNullElse(recordedUnit, ""));
  }

  /** Returns the bus name if the definition specifies one, and otherwise the channel and bus. */
  String getBusTitle() {
    return requireNonNullElse(busName, label.bus().toString());
  }

  /** Returns the label, and the SDI if the definition specifies one. */
  String getAddress() {
    return label.octal() + (sdi == null ? "" : " SDI " + sdi);
  }
}
