package dev.bowyer.arinc429.report;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** The latitude and longitude series from which the page draws the ground track. */
record GroundTrack(ParameterSeries latitude, ParameterSeries longitude) {
  private record LabelPair(String latitude, String longitude) {}

  /** The standard present-position labels, in order of preference: inertial, GNSS and BCD. */
  private static final List<LabelPair> POSITION_LABELS =
      List.of(
          new LabelPair("310", "311"), new LabelPair("110", "111"), new LabelPair("010", "011"));

  /** Finds two series in degrees from the same source, by their standard labels or else by name. */
  static Optional<GroundTrack> findTrack(List<ParameterSeries> allSeries) {
    List<ParameterSeries> candidates =
        allSeries.stream().filter(GroundTrack::hasValuesInDegrees).toList();
    Stream<GroundTrack> byLabel =
        POSITION_LABELS.stream()
            .flatMap(pair ->
                joinOnBus(
                    filterByLabel(candidates, pair.latitude()),
                    filterByLabel(candidates, pair.longitude())));
    Stream<GroundTrack> byName =
        joinOnBus(
            filterByName(candidates, "lat(itude)?"), filterByName(candidates, "lon(g|gitude)?"));
    return Stream.concat(byLabel, byName).findFirst();
  }

  String formatNames() {
    return latitude.definition.name() + " and " + longitude.definition.name();
  }

  /** Returns the {@code data-role} attribute by which {@code page.js} finds the two plots. */
  String getRole(ParameterSeries series) {
    return series.equals(latitude) ? "latitude" : series.equals(longitude) ? "longitude" : "";
  }

  private static Stream<GroundTrack> joinOnBus(
      List<ParameterSeries> latitudes, List<ParameterSeries> longitudes) {
    return latitudes.stream()
        .sorted(Comparator.comparingLong(series -> -series.streamValidPoints().count()))
        .flatMap(latitude ->
            longitudes.stream()
                .filter(longitude -> longitude.label.bus().equals(latitude.label.bus()))
                .filter(longitude ->
                    !longitude.hasSiblingSdis || Objects.equals(longitude.sdi, latitude.sdi))
                .map(longitude -> new GroundTrack(latitude, longitude)));
  }

  private static List<ParameterSeries> filterByLabel(
      List<ParameterSeries> candidates, String octal) {
    return candidates.stream().filter(series -> series.label.octal().equals(octal)).toList();
  }

  private static List<ParameterSeries> filterByName(
      List<ParameterSeries> candidates, String wordPattern) {
    String pattern = "(?i)(?!.*fine)(.*[^a-z])?" + wordPattern + "([^a-z].*)?";
    return candidates.stream().filter(series -> series.definition.name().matches(pattern)).toList();
  }

  private static boolean hasValuesInDegrees(ParameterSeries series) {
    return series.definition.unit().toLowerCase(Locale.ROOT).matches("deg(rees?)?|°|")
        && series.streamValidPoints().findAny().isPresent();
  }
}
