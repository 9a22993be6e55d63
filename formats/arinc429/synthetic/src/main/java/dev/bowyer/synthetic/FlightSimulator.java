package dev.bowyer.synthetic;

import dev.bowyer.synthetic.FlightState.Phase;
import java.time.LocalDateTime;
import java.util.Random;

/**
 * Simulates the aircraft's motion: taxi, climb, cruise with turns, descent, and taxi again.
 *
 * <p>It uses {@link StrictMath}, so that a seed gives the same bytes on every machine.
 */
final class FlightSimulator {
  private static final double TAXI_KNOTS = 15;
  private static final double RUNWAY_KNOTS = 140;
  private static final double TAXI_SECONDS = 120;
  private static final double GROUND_ROLL_SECONDS = 35;
  private static final double LEG_SECONDS = 240;
  private static final double TURN_SECONDS = 60;

  private final Random random;
  private final double durationSeconds;
  private final double climbSeconds;
  private final double cruiseAltitude;
  private final double cruiseKnots;
  private double elapsedSeconds;
  private double latitude = 34.905;
  private double longitude = -117.884;
  private double heading;
  private double legTurnRate;
  private int legIndex = -1;

  /** Plans a flight of {@code durationSeconds}, which must be at least 600. */
  FlightSimulator(Random random, double durationSeconds) {
    this.random = random;
    this.durationSeconds = durationSeconds;
    double reachableAltitude = FlightState.FIELD_ELEVATION + durationSeconds / 4 * 2000 / 60;
    cruiseAltitude = Math.min(35_000, Math.floor(reachableAltitude / 1000) * 1000);
    climbSeconds = (cruiseAltitude - FlightState.FIELD_ELEVATION) / 2000 * 60;
    cruiseKnots = 220 + cruiseAltitude / 150;
    heading = 360 * random.nextDouble() - 180;
  }

  /** Advances to {@code progress}, a non-decreasing fraction of the flight from 0 to 1. */
  FlightState advanceTo(double progress, LocalDateTime utc) {
    double stepSeconds = progress * durationSeconds - elapsedSeconds;
    elapsedSeconds += stepSeconds;
    // The descent mirrors the climb, so both are functions of the time to the nearer end.
    double airborneSeconds =
        Math.min(elapsedSeconds, durationSeconds - elapsedSeconds) - TAXI_SECONDS;
    boolean isFirstHalf = elapsedSeconds < durationSeconds / 2;
    double climbFraction = clampToUnitInterval(airborneSeconds / climbSeconds);
    Phase phase =
        airborneSeconds <= 0
            ? Phase.TAXI
            : climbFraction == 1 ? Phase.CRUISE : isFirstHalf ? Phase.CLIMB : Phase.DESCENT;

    double altitudeGain = cruiseAltitude - FlightState.FIELD_ELEVATION;
    double feetPerMinute =
        altitudeGain * 6 * climbFraction * (1 - climbFraction) / climbSeconds * 60;
    double knots =
        TAXI_KNOTS
            + (RUNWAY_KNOTS - TAXI_KNOTS)
                * clampToUnitInterval(1 + airborneSeconds / GROUND_ROLL_SECONDS)
            + (cruiseKnots - RUNWAY_KNOTS) * Math.sqrt(climbFraction);
    double turnRate = phase == Phase.CRUISE ? updateTurnRate() : 0;
    updatePosition(stepSeconds, knots, turnRate);

    double turbulence = random.nextDouble() + random.nextDouble() - 1;
    return new FlightState(
        utc,
        elapsedSeconds,
        phase,
        latitude,
        longitude,
        FlightState.FIELD_ELEVATION
            + altitudeGain * climbFraction * climbFraction * (3 - 2 * climbFraction)
            + 6 * climbFraction * turbulence,
        isFirstHalf || phase == Phase.CRUISE ? cruiseAltitude : FlightState.FIELD_ELEVATION,
        (isFirstHalf ? feetPerMinute : -feetPerMinute) + 60 * climbFraction * turbulence,
        knots,
        heading,
        turnRate,
        Math.min(3999, (durationSeconds - elapsedSeconds) / 3600 * 0.8 * cruiseKnots),
        turbulence);
  }

  /** Each leg starts with a right turn, which keeps a flight of any length near its origin. */
  private double updateTurnRate() {
    int currentLegIndex = (int) (elapsedSeconds / LEG_SECONDS);
    if (currentLegIndex != legIndex) {
      legIndex = currentLegIndex;
      legTurnRate = 0.5 + 0.6 * random.nextDouble();
    }
    double secondsIntoLeg = elapsedSeconds - legIndex * LEG_SECONDS;
    return legTurnRate
        * clampToUnitInterval(Math.min(secondsIntoLeg, TURN_SECONDS - secondsIntoLeg) / 8);
  }

  private void updatePosition(double stepSeconds, double knots, double turnRate) {
    heading = Math.IEEEremainder(heading + turnRate * stepSeconds, 360);
    double degrees = knots * stepSeconds / 3600 / 60;
    double bearing = Math.toRadians(heading);
    latitude += degrees * StrictMath.cos(bearing);
    longitude += degrees * StrictMath.sin(bearing) / StrictMath.cos(Math.toRadians(latitude));
  }

  private static double clampToUnitInterval(double value) {
    return Math.max(0, Math.min(1, value));
  }
}
