package dev.bowyer.synthetic;

import static dev.bowyer.synthetic.Bus.AIR_DATA;
import static dev.bowyer.synthetic.Bus.INERTIAL;
import static dev.bowyer.synthetic.Bus.INSTRUMENTATION;
import static dev.bowyer.synthetic.Bus.MANAGEMENT;
import static dev.bowyer.synthetic.Bus.SATELLITE;

import dev.bowyer.synthetic.FlightState.Phase;
import dev.bowyer.synthetic.Signal.Parameter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;

/**
 * The signals of the synthetic aircraft. Labels are unique across buses, so a container without bus
 * numbers is unambiguous.
 */
final class Signals {
  /** The label whose value has one spike. */
  static final String SPIKE_LABEL = "203";

  /** The label that has one dropout. */
  static final String DROPOUT_LABEL = "206";

  /** A signal that the ICD defines and no bus carries. */
  static final Signal NEVER_SENT =
      bnr(MANAGEMENT, "173", "localizer_deviation", "DDM", 0.4, 17, s -> 0);

  /** All labels except 000 and that of {@link #NEVER_SENT}. */
  static final int MAX_LABEL_COUNT = 254;

  /** The resolution of a coarse position word in degrees, which is the range of its fine word. */
  private static final double COARSE_RESOLUTION = 180.0 / (1 << 20);

  private static final double MAGNETIC_VARIATION = 11.5;
  private static final List<Phase> PHASES = List.of(Phase.values());

  /** Ordered by importance, because a flight with few labels uses a prefix of this list. */
  private static final List<Signal> STANDARD_SIGNALS =
      List.of(
          bnr(AIR_DATA, "203", "pressure_altitude", "ft", 131072, 12, FlightState::altitude),
          bnr(AIR_DATA, "206", "computed_airspeed", "kt", 1024, 15, FlightState::computedAirspeed)
              .withDataWhen(s -> s.computedAirspeed() >= 30),
          bnr(INERTIAL, "310", "latitude", "deg", 180, 9, FlightState::latitude),
          bnr(INERTIAL, "311", "longitude", "deg", 180, 9, FlightState::longitude),
          angle(INERTIAL, "314", "true_heading", 14, FlightState::heading),
          angle(INERTIAL, "324", "pitch_angle", 15, FlightState::pitch),
          angle(INERTIAL, "325", "roll_angle", 15, FlightState::roll),
          bnr(INERTIAL, "312", "ground_speed", "kt", 4096, 14, FlightState::groundSpeed),
          signal(SATELLITE, "150", "utc", "s", new FieldEncoder.BinaryTime()),
          new Signal(SATELLITE, "260", new Parameter("date", null, new FieldEncoder.BcdDate())),
          bcd(MANAGEMENT, "001", "distance_to_go", "NM", 0.1, FlightState::distanceToGo),
          new Signal(
              MANAGEMENT,
              "270",
              new Parameter(
                  "landing_gear",
                  null,
                  new FieldEncoder.Discrete(
                      11, List.of("UP", "DOWN"), s -> s.height() < 800 ? 1 : 0)),
              new Parameter(
                  "flight_phase",
                  null,
                  new FieldEncoder.Discrete(
                      12,
                      Arrays.stream(Phase.values()).map(Phase::name).toList(),
                      s -> PHASES.indexOf(s.phase())))),
          bnr(MANAGEMENT, "164", "radio_height", "ft", 8192, 13, FlightState::height)
              .withDataWhen(s -> s.height() < 2500),
          bnr(INERTIAL, "350", "maintenance", "", 1, 20, s -> s.sampleTriangleWave(600))
              .withoutDefinition(),
          bnr(AIR_DATA, "377", "equipment", "", 256, 21, s -> 6).withoutDefinition(),
          signal(MANAGEMENT, "125", "fms_utc", "s", new FieldEncoder.BcdTime()),
          signal(
              MANAGEMENT,
              "010",
              "fms_latitude",
              "deg",
              new FieldEncoder.BcdPosition(s -> s.latitude())),
          signal(
              MANAGEMENT,
              "011",
              "fms_longitude",
              "deg",
              new FieldEncoder.BcdPosition(s -> s.longitude())),
          bcd(MANAGEMENT, "012", "fms_ground_speed", "kt", 0.1, FlightState::groundSpeed),
          bnr(MANAGEMENT, "102", "selected_altitude", "ft", 65536, 13, s -> s.selectedAltitude()),
          angle(MANAGEMENT, "114", "desired_track", 17, FlightState::heading),
          bnr(
              MANAGEMENT,
              "116",
              "cross_track_distance",
              "NM",
              128,
              14,
              s -> 0.2 * s.sampleTriangleWave(170)),
          angle(MANAGEMENT, "147", "magnetic_variation", 17, s -> MAGNETIC_VARIATION),
          bnr(AIR_DATA, "204", "baro_altitude", "ft", 131072, 12, s -> s.altitude() + 80),
          bnr(AIR_DATA, "205", "mach", "Mach", 4.096, 13, FlightState::mach),
          bnr(AIR_DATA, "210", "true_airspeed", "kt", 2048, 14, FlightState::trueAirspeed),
          bnr(AIR_DATA, "211", "total_air_temperature", "degC", 512, 18, s -> s.totalTemperature()),
          bnr(AIR_DATA, "212", "altitude_rate", "ft/min", 32768, 18, FlightState::verticalSpeed),
          bnr(
              AIR_DATA,
              "213",
              "static_air_temperature",
              "degC",
              512,
              18,
              s -> s.staticTemperature()),
          bcd(AIR_DATA, "234", "baro_correction_hpa", "hPa", 0.1, s -> 1016.2),
          bcd(AIR_DATA, "235", "baro_correction_inhg", "inHg", 0.001, s -> 30.008),
          angle(INERTIAL, "313", "true_track", 17, s -> s.heading() + getDriftAngle(s)),
          bnr(INERTIAL, "315", "wind_speed", "kt", 256, 21, s -> 15 + 3 * s.sampleTriangleWave(410))
              .withDataWhen(s -> s.phase() != Phase.TAXI),
          angle(INERTIAL, "316", "wind_direction", 21, s -> -110 + 10 * s.sampleTriangleWave(530))
              .withDataWhen(s -> s.phase() != Phase.TAXI),
          angle(INERTIAL, "320", "magnetic_heading", 14, s -> s.heading() - MAGNETIC_VARIATION),
          bnr(INERTIAL, "326", "pitch_rate", "deg/s", 128, 16, s -> 0.2 * s.turbulence()),
          bnr(INERTIAL, "327", "roll_rate", "deg/s", 128, 16, s -> 0.6 * s.turbulence()),
          bnr(INERTIAL, "330", "yaw_rate", "deg/s", 128, 16, FlightState::turnRate),
          bnr(INERTIAL, "331", "longitudinal_acceleration", "g", 4, 11, s -> s.pitch() / 57.3),
          bnr(INERTIAL, "332", "lateral_acceleration", "g", 4, 11, s -> 0.01 * s.turbulence()),
          bnr(INERTIAL, "333", "normal_acceleration", "g", 4, 11, s -> 1 + 0.04 * s.turbulence()),
          bnr(INERTIAL, "361", "inertial_altitude", "ft", 131072, 9, s -> s.altitude() + 12),
          bnr(INERTIAL, "365", "vertical_speed", "ft/min", 32768, 14, FlightState::verticalSpeed),
          bnr(SATELLITE, "076", "gnss_altitude", "ft", 131072, 9, s -> s.altitude() + 95),
          angle(SATELLITE, "103", "gnss_track", 14, s -> s.heading() + getDriftAngle(s)),
          bnr(SATELLITE, "110", "gnss_latitude", "deg", 180, 9, s -> getCoarsePart(s.latitude())),
          bnr(
              SATELLITE,
              "120",
              "gnss_latitude_fine",
              "deg",
              COARSE_RESOLUTION,
              18,
              s -> getFinePart(s.latitude())),
          bnr(SATELLITE, "111", "gnss_longitude", "deg", 180, 9, s -> getCoarsePart(s.longitude())),
          bnr(
              SATELLITE,
              "121",
              "gnss_longitude_fine",
              "deg",
              COARSE_RESOLUTION,
              18,
              s -> getFinePart(s.longitude())),
          bnr(SATELLITE, "112", "gnss_ground_speed", "kt", 4096, 14, FlightState::groundSpeed),
          bnr(
              SATELLITE,
              "130",
              "integrity_limit",
              "NM",
              16,
              12,
              s -> 0.05 + 0.02 * s.sampleTriangleWave(900)),
          bnr(
              SATELLITE,
              "165",
              "gnss_vertical_speed",
              "ft/min",
              32768,
              14,
              s -> s.verticalSpeed()));

  private Signals() {}

  /** Returns {@code count} signals: the standard ones, then strain gauges on unused labels. */
  static List<Signal> create(int count) {
    List<Signal> signals =
        new ArrayList<>(STANDARD_SIGNALS.subList(0, Math.min(count, STANDARD_SIGNALS.size())));
    for (int number = 1; signals.size() < count; number++) {
      // Start at 040, where the standard labels are sparse, and wrap around.
      String label = formatLabel((number + 30) % 255 + 1);
      if (!label.equals(NEVER_SENT.label())
          && STANDARD_SIGNALS.stream().noneMatch(signal -> signal.label().equals(label))) {
        signals.add(createStrainGauge(INSTRUMENTATION, label, "strain_" + label));
      }
    }
    return signals;
  }

  static Signal createStrainGauge(Bus bus, String label, String name) {
    double periodSeconds = 20 + Integer.parseInt(label, 8);
    return bnr(
        bus, label, name, "microstrain", 4096, 13, s -> 900 * s.sampleTriangleWave(periodSeconds));
  }

  static String formatLabel(int number) {
    return Integer.toOctalString(512 + number).substring(1);
  }

  private static double getDriftAngle(FlightState state) {
    return state.phase() == Phase.TAXI ? 0 : 2 * state.sampleTriangleWave(700);
  }

  private static double getCoarsePart(double degrees) {
    return Math.floor(degrees / COARSE_RESOLUTION) * COARSE_RESOLUTION;
  }

  private static double getFinePart(double degrees) {
    return degrees - getCoarsePart(degrees);
  }

  private static Signal angle(
      Bus bus, String label, String name, int lsb, ToDoubleFunction<FlightState> source) {
    return bnr(
        bus,
        label,
        name,
        "deg",
        180,
        lsb,
        state -> {
          double degrees = source.applyAsDouble(state);
          return degrees - 360 * Math.rint(degrees / 360);
        });
  }

  private static Signal bnr(
      Bus bus,
      String label,
      String name,
      String unit,
      double range,
      int lsb,
      ToDoubleFunction<FlightState> source) {
    return signal(bus, label, name, unit, new FieldEncoder.Bnr(range, lsb, source));
  }

  private static Signal bcd(
      Bus bus,
      String label,
      String name,
      String unit,
      double resolution,
      ToDoubleFunction<FlightState> source) {
    return signal(bus, label, name, unit, new FieldEncoder.BcdNumber(resolution, source));
  }

  private static Signal signal(
      Bus bus, String label, String name, String unit, FieldEncoder encoder) {
    return new Signal(bus, label, new Parameter(name, unit, encoder));
  }
}
