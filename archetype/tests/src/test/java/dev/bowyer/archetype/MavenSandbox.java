package dev.bowyer.archetype;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Runs Maven in a directory outside the checkout, with a new local repository. Its only Bowyer
 * artifacts are those that {@code mvn install -pl archetype -am} installs. The other groups are
 * symbolic links into the user's repository, to avoid downloads.
 */
final class MavenSandbox {
  static final Path CHECKOUT = Path.of("../..").toAbsolutePath().normalize();

  private static final String BOWYER_VERSION = System.getProperty("bowyer.version");

  private final Path directory;
  private final Path repository;

  record MavenResult(int exitStatus, String output) {}

  MavenSandbox(Path directory) throws IOException {
    this.directory = directory;
    this.repository = directory.resolve("repository");
    Path userRepository = Path.of(System.getProperty("local.repository"));
    linkChildrenExcept("dev", userRepository, repository);
    linkChildrenExcept("bowyer", userRepository.resolve("dev"), repository.resolve("dev"));
    installArtifact("", "bowyer-parent");
    installArtifact("sdk-core/connector-parent", "bowyer-connector-parent");
    installArtifact("sdk-core/java", "bowyer-sdk", ".jar", "-rust.jar");
    installArtifact("sdk-core/conformance", "bowyer-conformance", ".jar");
    installArtifact("archetype", "bowyer-archetype", ".jar");
  }

  Path getProjectDirectory(String artifactId) {
    return directory.resolve(artifactId);
  }

  /** Returns the jar of a project that has the archetype's default version. */
  Path getJar(String artifactId) {
    return getProjectDirectory(artifactId).resolve("target/" + artifactId + "-0.1.0.jar");
  }

  MavenResult runArchetype(String artifactId, String... properties) throws Exception {
    List<String> arguments =
        new ArrayList<>(
            List.of(
                "org.apache.maven.plugins:maven-archetype-plugin:3.4.1:generate",
                "-DarchetypeCatalog=local",
                "-DarchetypeGroupId=dev.bowyer",
                "-DarchetypeArtifactId=bowyer-archetype",
                "-DarchetypeVersion=" + BOWYER_VERSION,
                "-DgroupId=com.acme-corp",
                "-DartifactId=" + artifactId));
    arguments.addAll(List.of(properties));
    return runMaven(directory, arguments);
  }

  void generateProject(String artifactId, String... properties) throws Exception {
    MavenResult result = runArchetype(artifactId, properties);
    assertThat(result.exitStatus()).as(result.output()).isZero();
  }

  /** Builds a project, and returns Maven's output. */
  String buildProject(String artifactId, String... arguments) throws Exception {
    MavenResult result = runMaven(getProjectDirectory(artifactId), List.of(arguments));
    assertThat(result.exitStatus()).as(result.output()).isZero();
    return result.output();
  }

  private MavenResult runMaven(Path workingDirectory, List<String> arguments) throws Exception {
    String mvn = Path.of(System.getProperty("maven.home"), "bin", "mvn").toString();
    ProcessBuilder maven = new ProcessBuilder(mvn, "-B", "-Dmaven.repo.local=" + repository);
    maven.command().addAll(arguments);
    maven.environment().put("MAVEN_OPTS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
    // Reuses the compiled Arrow crates.
    maven.environment().put("CARGO_BUILD_BUILD_DIR", CHECKOUT.resolve("target/cargo").toString());
    Process process = maven.directory(workingDirectory.toFile()).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    return new MavenResult(process.waitFor(), output);
  }

  private void installArtifact(String module, String artifactId, String... suffixes)
      throws IOException {
    String baseName = artifactId + "-" + BOWYER_VERSION;
    Path source = CHECKOUT.resolve(module);
    Path target = repository.resolve("dev/bowyer/" + artifactId + "/" + BOWYER_VERSION);
    Files.createDirectories(target);
    Files.copy(source.resolve("pom.xml"), target.resolve(baseName + ".pom"));
    for (String suffix : suffixes) {
      Files.copy(source.resolve("target/" + baseName + suffix), target.resolve(baseName + suffix));
    }
  }

  private static void linkChildrenExcept(String excludedName, Path source, Path target)
      throws IOException {
    Files.createDirectories(target);
    try (Stream<Path> children = Files.exists(source) ? Files.list(source) : Stream.empty()) {
      for (Path child : children.filter(path -> !path.endsWith(excludedName)).toList()) {
        Files.createSymbolicLink(target.resolve(child.getFileName()), child);
      }
    }
  }
}
