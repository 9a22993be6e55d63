package dev.bowyer.hdf5.table;

import static dev.bowyer.hdf5.table.DatasetInspector.withPathInError;

import dev.bowyer.hdf5.file.Datatype;
import dev.bowyer.hdf5.file.Hdf5File;
import dev.bowyer.hdf5.file.Hdf5Object;
import dev.bowyer.hdf5.file.Link;
import dev.bowyer.hdf5.file.LinkWalker;
import dev.bowyer.hdf5.table.DatasetSelection.Target;
import dev.bowyer.hdf5.table.ResolvedDataset.Valid;
import dev.bowyer.sdk.BadFileException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Resolves a {@link DatasetSelection} to the tables of one file. */
final class DatasetResolver {
  private static final int MAX_LISTED_PATH_COUNT = 20;

  /** An object, with the components of its target's path. */
  private record FoundObject(String path, List<String> names, Hdf5Object object) {}

  private final Hdf5File file;
  private final TableOptions options;
  private final DatasetSelection selection;
  private final DatasetInspector inspector;

  /** The paths in the option {@code dataset} that the file lacks. */
  private final List<String> missingPaths = new ArrayList<>();

  DatasetResolver(Hdf5File file, TableOptions options) {
    this.file = file;
    this.options = options;
    this.selection = options.selection();
    this.inspector = new DatasetInspector(file, options);
  }

  /** Returns a warning for each link, attribute or path that {@link #resolveTables} skipped. */
  Set<String> getWarnings() {
    Set<String> warnings = new LinkedHashSet<>(inspector.warnings);
    missingPaths.forEach(
        path -> warnings.add("Cannot find dataset " + path + ", so its column is null."));
    return warnings;
  }

  /** Returns a message for each selected path that {@link #resolveTables} did not find. */
  Map<String, String> describeMissingPaths() {
    Map<String, String> messages = new LinkedHashMap<>();
    missingPaths.forEach(path -> messages.put(path, describeMissingPath(path)));
    return messages;
  }

  /** Returns one table, or one table for each match of the wildcard. */
  FileTables resolveTables() {
    if (selection.targets().isEmpty()) {
      return new FileTables(List.of(resolveOnlyDataset()), /* isOrderedByOptions= */ false);
    }
    List<@Nullable String> matches = new ArrayList<>();
    if (selection.hasWildcard()) {
      new WildcardExpander(file, inspector)
          .expandWildcard(selection.wildcardPrefix()).stream()
              .filter(this::containsAnyTarget)
              .forEach(matches::add);
    } else {
      matches.add(null);
    }
    if (matches.isEmpty()) {
      throw BadFileException.forMissingSelection(describeMissingPath(getFirstPattern()));
    }
    List<Target> targets = findPresentTargets(matches);
    List<Table> tables =
        matches.stream().flatMap(match -> resolveTable(match, targets).stream()).toList();
    if (tables.isEmpty()) {
      throw createEmptyGroupError();
    }
    return new FileTables(MatchMerger.mergeMatches(tables), selection.targets().size() > 1);
  }

  /** The path of the only dataset may differ between files, so it does not identify a column. */
  private Table resolveOnlyDataset() {
    String path = findOnlyDataset();
    Hdf5Object object =
        checkKind(
            path,
            findObject(path)
                .orElseThrow(
                    () -> BadFileException.forMissingSelection(describeMissingPath(path))));
    String name = Netcdf.toVariableName(getLastName(path));
    boolean isCompound = withPathInError(path, object::getDatatype) instanceof Datatype.Compound;
    ColumnPath columnPath = new ColumnPath(isCompound ? "." : "./" + name, List.of(name));
    return createTable(null, List.of(inspector.inspectDataset(columnPath, path, object)));
  }

  private static String joinPath(String basePath, List<String> names) {
    return names.stream().reduce(basePath, Hdf5File::joinPath);
  }

  private static String getLastName(String path) {
    return path.substring(path.lastIndexOf('/') + 1);
  }

  /** A wildcard can also match unrelated objects, such as a group of metadata. */
  private boolean containsAnyTarget(String matchPath) {
    return selection.targets().stream()
        .filter(Target::relativeToMatch)
        .flatMap(target -> findTarget(matchPath, target).stream())
        .anyMatch(found -> hasExpectedKind(found.object));
  }

  private boolean hasExpectedKind(Hdf5Object object) {
    return selection.isGroup() ? object.isGroup() : inspector.isVariable(object);
  }

  /** Returns the targets that the file has, and records the others in {@link #missingPaths}. */
  private List<Target> findPresentTargets(List<@Nullable String> matches) {
    List<Target> targets = new ArrayList<>();
    for (Target target : selection.targets()) {
      if (matches.stream().anyMatch(match -> findTarget(match, target).isPresent())) {
        targets.add(target);
      } else {
        missingPaths.add(getPattern(target));
      }
    }
    if (targets.isEmpty()) {
      throw BadFileException.forMissingSelection(describeMissingPath(missingPaths.get(0)));
    }
    return targets;
  }

  /** Returns an empty result for a group without datasets. */
  private Optional<Table> resolveTable(@Nullable String matchPath, List<Target> targets) {
    List<ResolvedDataset> datasets = new ArrayList<>();
    for (Target target : targets) {
      boolean isRelative = target.relativeToMatch();
      FoundObject found =
          findTarget(matchPath, target)
              .orElseThrow(
                  () -> new BadFileException(describeMissingPath(getPath(matchPath, target))));
      checkKind(found.path, found.object);
      if (selection.isGroup()) {
        ColumnPath group = ColumnPath.ofDataset(isRelative, found.names);
        datasets.addAll(
            inspector.inspectGroup(
                found.path,
                found.object,
                name -> new ColumnPath(Hdf5File.joinPath(group.id(), name), List.of(name))));
      } else {
        ColumnPath columnPath =
            found.names.isEmpty()
                ? new ColumnPath(".", List.of("value"))
                : ColumnPath.ofDataset(isRelative, found.names);
        datasets.add(inspector.inspectDataset(columnPath, found.path, found.object));
      }
    }
    return datasets.isEmpty() ? Optional.empty() : Optional.of(createTable(matchPath, datasets));
  }

  private Table createTable(@Nullable String matchPath, List<ResolvedDataset> datasets) {
    List<Valid> validDatasets =
        datasets.stream().filter(Valid.class::isInstance).map(Valid.class::cast).toList();
    if (validDatasets.isEmpty()) {
      throw new BadFileException(((ResolvedDataset.Unreadable) datasets.get(0)).reason());
    }
    try {
      RowAxes axes = new RowAxes(validDatasets, options.rowDims());
      if (missingPaths.isEmpty() || !mayLackRowAxis(validDatasets.get(0).dataset().path(), axes)) {
        return Table.of(
            matchPath, axes, options.rowIndex(), addCoordinates(axes, datasets, validDatasets));
      }
    } catch (BadFileException e) {
      if (missingPaths.isEmpty() || !e.isMissingSelection()) {
        throw e;
      }
    }
    throw BadFileException.forMissingSelection(
        "The shape of the rows is unknown without %s. Correct the option dataset, or read this file separately. %s"
            .formatted(
                RowAxes.abbreviateList(missingPaths), describeMissingPath(missingPaths.get(0))));
  }

  /** With {@code rowDims=all}, a missing dataset may add any coordinate in the group as an axis. */
  private boolean mayLackRowAxis(String datasetPath, RowAxes axes) {
    String groupPath = datasetPath.substring(0, datasetPath.lastIndexOf('/') + 1);
    return options.rowDims() == TableOptions.ALL_AXES
        && file.getLinks(findObject(groupPath).orElseThrow()).values().stream()
            .flatMap(
                link -> link instanceof Link.Hard hard ? Stream.of(hard.address()) : Stream.empty())
            .filter(address -> axes.dimensions.stream().noneMatch(axis -> axis.hasScale(address)))
            .map(file::readObject)
            .anyMatch(object -> inspector.isVariable(object) && inspector.isScale(object));
  }

  private List<ResolvedDataset> addCoordinates(
      RowAxes axes, List<ResolvedDataset> datasets, List<Valid> validDatasets) {
    List<ResolvedDataset> columns = new ArrayList<>();
    if (options.coordinates()) {
      axes.dimensions.stream()
          .flatMap(dimension -> dimension.scales().stream())
          .distinct()
          .flatMap(scale ->
              validDatasets.stream()
                  .filter(valid -> valid.address() == scale.address)
                  .findFirst()
                  .or(() -> inspectScale(scale))
                  .stream())
          .forEach(columns::add);
    }
    Set<ResolvedDataset> coordinates = Collections.newSetFromMap(new IdentityHashMap<>());
    coordinates.addAll(columns);
    datasets.stream().filter(dataset -> !coordinates.contains(dataset)).forEach(columns::add);
    return columns;
  }

  /** Returns nothing unless {@code scale} is a one-dimensional variable. */
  private Optional<Valid> inspectScale(DimensionScale scale) {
    Hdf5Object object = scale.readObject();
    if (scale.isPlaceholder
        || (object.getDataspace().shape().length != 1 && !Netcdf.isChar(object.getDatatype()))) {
      return Optional.empty();
    }
    // Each wildcard match may have its own scales.
    boolean isRelative = selection.hasWildcard();
    return scale
        .findPath()
        .map(path ->
            inspector.inspectDataset(
                ColumnPath.ofDataset(
                    isRelative, isRelative ? List.of(getLastName(path)) : Hdf5File.splitPath(path)),
                path,
                object))
        .filter(valid -> valid.dataset().getRank() == 1);
  }

  private static String getPath(@Nullable String matchPath, Target target) {
    return joinPath(
        target.relativeToMatch() && matchPath != null ? matchPath : "/", target.names());
  }

  /** Returns the object that {@code target} selects. A netCDF dimension placeholder is none. */
  private Optional<FoundObject> findTarget(@Nullable String matchPath, Target target) {
    String path = getPath(matchPath, target);
    if (!target.trailingSpace().isEmpty() && !target.names().isEmpty()) {
      List<String> names = new ArrayList<>(target.names());
      names.set(names.size() - 1, getLastName(path) + target.trailingSpace());
      return findTarget(matchPath, new Target(target.relativeToMatch(), names, ""))
          .or(() ->
              findTarget(matchPath, new Target(target.relativeToMatch(), target.names(), "")));
    }
    String prefixedPath =
        path.substring(0, path.lastIndexOf('/') + 1)
            + Netcdf.NON_COORDINATE_PREFIX
            + getLastName(path);
    return findObject(path)
        .filter(object -> !object.isDataset() || inspector.isVariable(object))
        .or(() -> findObject(prefixedPath))
        .map(object -> new FoundObject(path, target.names(), object));
  }

  private BadFileException createEmptyGroupError() {
    String path = getFirstPattern();
    return BadFileException.forMissingSelection(
        "Cannot find a dataset in group %s. %s"
            .formatted(path, PathSuggestions.formatHint(file, path, Hdf5Object::isDataset)));
  }

  /** Returns the first selected path that has a wildcard, or else the first selected path. */
  private String getFirstPattern() {
    return getPattern(
        selection.targets().stream()
            .filter(Target::relativeToMatch)
            .findFirst()
            .orElse(selection.targets().get(0)));
  }

  private String getPattern(Target target) {
    return getPath(joinPath("/", selection.wildcardPrefix()), target);
  }

  private String findOnlyDataset() {
    List<String> candidates =
        file.walkLinks()
            .filter(entry -> entry.firstPath() == null)
            .filter(entry ->
                entry.error() != null
                    || (entry.object() != null && inspector.isVariable(entry.object())))
            .filter(entry ->
                !options.coordinates()
                    || entry.object() == null
                    || !inspector.isScale(entry.object()))
            .map(LinkWalker.Entry::path)
            .limit(MAX_LISTED_PATH_COUNT + 1)
            .toList();
    if (candidates.size() == 1) {
      return candidates.get(0);
    }
    if (candidates.isEmpty()) {
      throw BadFileException.forMissingSelection(
          "Cannot find a dataset in the file. " + PathSuggestions.TREE_VIEW_HINT);
    }
    throw BadFileException.forMissingSelection(
        "The file contains several datasets: %s%s. Select them with the option dataset or group. %s"
            .formatted(
                candidates.stream().limit(MAX_LISTED_PATH_COUNT).collect(Collectors.joining(", ")),
                candidates.size() > MAX_LISTED_PATH_COUNT ? " and more" : "",
                PathSuggestions.TREE_VIEW_HINT));
  }

  private Optional<Hdf5Object> findObject(String path) {
    return withPathInError(path, () -> file.findObject(file.getRoot(), path));
  }

  /** Returns {@code object}, which must be of the selected kind. */
  private Hdf5Object checkKind(String path, Hdf5Object object) {
    if (selection.isGroup() ? object.isGroup() : object.isDataset()) {
      return object;
    }
    // If the group is also corrupt, that error takes precedence.
    withPathInError(path, () -> file.getLinks(object));
    String reason = "It is a named datatype, which has no values.";
    if (object.isGroup()) {
      reason =
          "It is a group. Select it with the option group, or select one of its datasets. "
              + PathSuggestions.formatHint(file, path, Hdf5Object::isDataset);
    } else if (object.isDataset()) {
      reason = "It is a dataset. Select it with the option dataset.";
    }
    throw BadFileException.forMissingSelection(
        "Cannot read %s as a %s. %s".formatted(path, getExpectedKindName(), reason));
  }

  private String describeMissingPath(String path) {
    return "Cannot find %s %s. %s%s"
        .formatted(
            getExpectedKindName(),
            path,
            findObject(path).filter(Hdf5Object::isDataset).isPresent()
                ? "It is a netCDF dimension without a variable, so it has no values. "
                : "",
            PathSuggestions.formatHint(file, path, this::hasExpectedKind));
  }

  private String getExpectedKindName() {
    return selection.isGroup() ? "group" : "dataset";
  }
}
