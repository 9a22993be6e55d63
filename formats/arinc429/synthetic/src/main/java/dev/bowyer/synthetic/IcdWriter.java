package dev.bowyer.synthetic;

import dev.bowyer.synthetic.Signal.Parameter;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes the label definitions of a flight as CSV. */
final class IcdWriter {
  private static final List<String> COLUMNS =
      List.of(
          "name,label,channel,bus,encoding,msb,lsb,range,resolution,unit,values".split(",", -1));
  private static final int FIRST_SPARE_BUS = 3;

  private IcdWriter() {}

  /**
   * Returns the ICD of {@code signals} as CSV text.
   *
   * @param bindToBuses whether the definitions of transmitted labels include their channel and bus
   * @param minRowCount the minimum row count, reached by defining labels on unused buses
   */
  static String formatCsv(List<Signal> signals, boolean bindToBuses, int minRowCount) {
    List<String> rows = new ArrayList<>();
    signals.stream()
        .filter(Signal::defined)
        .forEach(signal -> rows.addAll(formatRows(signal, bindToBuses)));
    rows.addAll(formatRows(Signals.NEVER_SENT, bindToBuses));
    for (int spareIndex = 0; rows.size() < minRowCount; spareIndex++) {
      Bus bus = new Bus(10 + spareIndex % 2, FIRST_SPARE_BUS + spareIndex / 255, "SPARE", true);
      String label = Signals.formatLabel(spareIndex % 255 + 1);
      rows.addAll(formatRows(Signals.createStrainGauge(bus, label, "spare_" + spareIndex), true));
    }
    return String.join(",", COLUMNS) + "\n" + String.join("\n", rows) + "\n";
  }

  private static List<String> formatRows(Signal signal, boolean bindToBus) {
    List<String> rows = new ArrayList<>();
    for (Parameter parameter : signal.parameters()) {
      Map<String, @Nullable Object> cells = new HashMap<>(parameter.encoder().getIcdCells());
      cells.put("name", parameter.name());
      cells.put("label", signal.label());
      cells.put("unit", parameter.unit());
      if (bindToBus) {
        cells.put("channel", signal.bus().channel());
        cells.put("bus", signal.bus().number());
      }
      rows.add(
          COLUMNS.stream()
              .map(column -> formatCell(cells.get(column)))
              .collect(Collectors.joining(",")));
    }
    return rows;
  }

  private static String formatCell(@Nullable Object cell) {
    if (cell instanceof Double number) {
      return BigDecimal.valueOf(number).stripTrailingZeros().toPlainString();
    }
    return cell == null ? "" : cell.toString();
  }
}
