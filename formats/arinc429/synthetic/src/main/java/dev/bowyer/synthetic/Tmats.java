package dev.bowyer.synthetic;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import java.util.List;
import java.util.TreeMap;

/** Generates the TMATS text that assigns names to buses. */
public final class Tmats {
  private Tmats() {}

  /**
   * Returns the TMATS text for {@code buses}.
   *
   * @param firstSubChannel the sub-channel number of bus 0; recorders use 0 or 1
   */
  public static String createForBuses(List<Bus> buses, int firstSubChannel) {
    StringBuilder text = new StringBuilder("G\\PN:SYNTHETIC FLIGHT;\r\nG\\106:07;\r\n");
    appendAttribute(text, "TK1-1", 1);
    appendAttribute(text, "CDT-1", "TIMEIN");
    int sourceIndex = 1;
    for (List<Bus> channel :
        buses.stream().collect(groupingBy(Bus::channel, TreeMap::new, toList())).values()) {
      sourceIndex++;
      appendAttribute(text, "TK1-" + sourceIndex, channel.get(0).channel());
      appendAttribute(text, "CDT-" + sourceIndex, "429IN");
      appendAttribute(text, "NAS\\N-" + sourceIndex, channel.size());
      for (int i = 0; i < channel.size(); i++) {
        String index = sourceIndex + "-" + (i + 1);
        appendAttribute(text, "ASN-" + index, channel.get(i).number() + firstSubChannel);
        appendAttribute(text, "ANM-" + index, channel.get(i).name());
      }
    }
    return text.toString();
  }

  private static void appendAttribute(StringBuilder text, String key, Object value) {
    text.append("R-1\\").append(key).append(':').append(value).append(";\r\n");
  }
}
