package dev.bowyer.synthetic;

import java.time.LocalDateTime;

/**
 * The state of the aircraft at one instant, in feet, knots, degrees and seconds.
 *
 * @param elapsedSeconds since the start of the flight
 * @param verticalSpeed in feet per minute
 * @param turnRate in degrees per second, positive to the right
 * @param distanceToGo in nautical miles
 * @param turbulence a random value from -1 to 1, drawn for each state
 */
record FlightState(
    LocalDateTime utc,
    double elapsedSeconds,
    Phase phase,
    double latitude,
    double longitude,
    double altitude,
    double selectedAltitude,
    double verticalSpeed,
    double groundSpeed,
    double heading,
    double turnRate,
    double distanceToGo,
    double turbulence) {
  static final double FIELD_ELEVATION = 2300;

  enum Phase {
    TAXI,
    CLIMB,
    CRUISE,
    DESCENT
  }

  FlightState withAltitudeOffset(double feet) {
    return new FlightState(
        utc,
        elapsedSeconds,
        phase,
        latitude,
        longitude,
        altitude + feet,
        selectedAltitude,
        verticalSpeed,
        groundSpeed,
        heading,
        turnRate,
        distanceToGo,
        turbulence);
  }

  double height() {
    return altitude - FIELD_ELEVATION;
  }

  double trueAirspeed() {
    return phase == Phase.TAXI ? groundSpeed : groundSpeed + 12 + turbulence;
  }

  double computedAirspeed() {
    return trueAirspeed() / (1 + altitude * 1.9e-5);
  }

  /** Returns the temperature of the standard atmosphere, in degrees Celsius. */
  double staticTemperature() {
    return 15 - 0.00198 * altitude;
  }

  double totalTemperature() {
    return (staticTemperature() + 273.15) * (1 + 0.2 * mach() * mach()) - 273.15;
  }

  double mach() {
    return trueAirspeed() / (38.97 * Math.sqrt(staticTemperature() + 273.15));
  }

  double pitch() {
    return phase == Phase.TAXI ? 0 : 2.5 + 0.566 * verticalSpeed / groundSpeed + 0.1 * turbulence;
  }

  /** Returns the bank angle of a coordinated turn, by the small-angle approximation. */
  double roll() {
    return phase == Phase.TAXI ? 0 : turnRate * trueAirspeed() / 19 + 0.3 * turbulence;
  }

  /** Returns a triangle wave from -1 to 1, with the turbulence added as noise. */
  double sampleTriangleWave(double periodSeconds) {
    double cycles = elapsedSeconds / periodSeconds;
    return 0.98 * (4 * Math.abs(cycles - Math.floor(cycles) - 0.5) - 1) + 0.02 * turbulence;
  }
}
