package dev.bowyer.synthetic;

import java.util.List;

/** A bus of the synthetic aircraft, identified by its recorder channel and bus number. */
public record Bus(int channel, int number, String name, boolean highSpeed) {
  static final Bus INERTIAL = new Bus(10, 0, "IRS-1", true);
  static final Bus AIR_DATA = new Bus(10, 1, "ADC-1", true);
  static final Bus SATELLITE = new Bus(11, 0, "GNSS-1", true);
  static final Bus MANAGEMENT = new Bus(11, 1, "FMS-1", false);
  static final Bus INSTRUMENTATION = new Bus(11, 2, "FTI", true);
  static final List<Bus> ALL = List.of(INERTIAL, AIR_DATA, SATELLITE, MANAGEMENT, INSTRUMENTATION);
}
