package dev.bowyer.archetype;

import static org.apache.spark.sql.functions.col;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bowyer.conformance.ConformanceSuite;
import dev.bowyer.conformance.LocalSpark;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.FutureTask;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Generates and builds three connectors as a user would, then runs them in this JVM. */
class GeneratedProjectsIT {
  private static final String RUST_PROJECT = "acme-log";
  private static final String JAVA_PROJECT = "acme-java";

  /** A second Rust connector, modified to add 1000 to each device number and to leak memory. */
  private static final String MODIFIED_PROJECT = "acme-modified";

  private static final Path SAMPLE =
      MavenSandbox.CHECKOUT.resolve("native-template/samples/readings.bin");

  private static MavenSandbox sandbox;
  private static String rustBuildOutput;
  private static String javaBuildOutput;
  private static ClassLoader connectorClassLoader;

  @BeforeAll
  static void generateAndBuildProjects(@TempDir Path directory) throws Exception {
    sandbox = new MavenSandbox(directory);
    sandbox.generateProject(RUST_PROJECT, "-DformatName=acmelog");
    sandbox.generateProject(JAVA_PROJECT, "-DformatName=acme_java", "-Ddecoder=java");
    sandbox.generateProject(MODIFIED_PROJECT, "-DformatName=modified");
    Path source = resolveFile(MODIFIED_PROJECT, "native/src/lib.rs");
    String leak = "let device = device + **std::hint::black_box(&Box::leak(Box::new(1000)));";
    Files.writeString(source, Files.readString(source).replace("out.push(", leak + " out.push("));

    // This build runs first, so that the two concurrent builds have little left to download.
    sandbox.buildProject(MODIFIED_PROJECT, "package", "-DskipTests");
    FutureTask<String> javaBuild =
        new FutureTask<>(() -> sandbox.buildProject(JAVA_PROJECT, "verify"));
    new Thread(javaBuild).start();
    try {
      rustBuildOutput = sandbox.buildProject(RUST_PROJECT, "verify");
    } finally {
      javaBuildOutput = javaBuild.get();
    }
    connectorClassLoader =
        new URLClassLoader(
            new URL[] {
              getJarUrl(RUST_PROJECT), getJarUrl(JAVA_PROJECT), getJarUrl(MODIFIED_PROJECT)
            });
  }

  /** Spark finds the jars of {@code --jars} through the context class loader too. */
  @BeforeEach
  void setContextClassLoader() {
    Thread.currentThread().setContextClassLoader(connectorClassLoader);
  }

  @Test
  void bothProjectsPassTheirTestsAndTheConformanceKit() {
    long kitTestCount =
        Arrays.stream(ConformanceSuite.class.getDeclaredMethods())
            .filter(method -> method.isAnnotationPresent(Test.class))
            .count();
    assertThat(rustBuildOutput).contains("test result: ok. 4 passed");
    assertThat(javaBuildOutput).containsPattern("Tests run: 4, .* Skipped: 0, .*DecoderTest");
    // The kit skips its comparison with an oracle, which a generated project lacks.
    assertThat(List.of(rustBuildOutput, javaBuildOutput))
        .allSatisfy(output ->
            assertThat(output)
                .containsPattern("Tests run: 2, .* Skipped: 0, .*SparkIT")
                .containsPattern(
                    "Tests run: " + kitTestCount + ", .* Skipped: 1, .*ConformanceIT"));
    assertThat(javaBuildOutput).doesNotContain("cargo");
  }

  @Test
  void generatedFilesDependOnTheDecoderLanguage() {
    List<String> commonFiles =
        List.of(
            ".github .gitignore .mvn README.md mvnw mvnw.cmd pom.xml samples src target"
                .split(" "));
    assertThat(sandbox.getProjectDirectory(JAVA_PROJECT).toFile().list())
        .hasSameElementsAs(commonFiles);
    assertThat(sandbox.getProjectDirectory(RUST_PROJECT).toFile().list())
        .containsAll(commonFiles)
        .contains("native");
    assertThat(resolveFile(RUST_PROJECT, "mvnw")).isExecutable();
    assertThat(resolveFile(RUST_PROJECT, "README.md"))
        .content()
        .contains("\n## Test\n", "format(\"acmelog\")", "native/src/lib.rs")
        .doesNotContain("$", "Decoder.java", "listTables");
    assertThat(resolveFile(RUST_PROJECT, ".github/workflows/build.yml"))
        .content()
        .contains("runs-on: ${{ matrix.os }}", "manylinux_2_28_aarch64", "macos", "./mvnw")
        .doesNotContain("mvn ");
    assertThat(resolveFile(JAVA_PROJECT, ".github/workflows/build.yml"))
        .content()
        .contains("./mvnw")
        .doesNotContain("mvn ", "rust", "matrix");
  }

  @Test
  void decoderSourceIsUnder150Lines() throws IOException {
    assertThat(countLines(resolveFile(RUST_PROJECT, "native/src"), "lib.rs", "parser.rs"))
        .isLessThan(150);
    Path javaPackage = resolveFile(JAVA_PROJECT, "src/main/java/com/acme_corp/acme_java");
    assertThat(countLines(javaPackage, "Decoder.java", "Source.java")).isLessThan(150);
  }

  @Test
  void invalidFormatNameIsRejectedAndLeavesNoFiles() throws Exception {
    MavenSandbox.MavenResult result = sandbox.runArchetype("rejected", "-DformatName=Acme-Log");
    assertThat(result.exitStatus()).isNotZero();
    assertThat(result.output()).contains("Invalid formatName: 'Acme-Log'");
    assertThat(sandbox.getProjectDirectory("rejected")).doesNotExist();
  }

  @Test
  void threeNativeLibrariesRunInOneQuery() {
    SparkSession spark = LocalSpark.session();
    Path flight = MavenSandbox.CHECKOUT.resolve("examples/flight.c10");
    Row joined =
        spark
            .sql(
                """
                SELECT count(*), min(b.device - a.device), max(b.device - a.device), max(words)
                FROM acmelog.`%1$s` a
                JOIN modified.`%1$s` b USING (time)
                CROSS JOIN (SELECT count(word) AS words FROM arinc429.`%2$s`)\
                """
                    .formatted(SAMPLE, flight))
            .first();
    assertThat(joined).isEqualTo(RowFactory.create(1000L, 1000, 1000, 108_000L));
  }

  @Test
  void rustAndJavaDecodersReturnTheSameRowsForCorruptInput(@TempDir Path directory)
      throws IOException {
    writeCorruptCopies(directory);
    Dataset<Row> rustRows = loadPermissively("acmelog", directory);
    assertThat(rustRows.where(col("_corrupt_record").isNotNull()).count()).isGreaterThan(50);
    assertThat(loadPermissively("acme_java", directory).collectAsList())
        .isEqualTo(rustRows.collectAsList());
  }

  @Test
  void conformanceKitDetectsALeakInRust() {
    var suite =
        new ConformanceSuite() {
          @Override
          protected String format() {
            return "modified";
          }

          @Override
          protected List<Path> samples() {
            return List.of(SAMPLE);
          }

          @SuppressWarnings("JUnitMethodInvoked") // The kit's test method is the code under test.
          void checkForLeaks() throws IOException {
            nothingLeaks();
          }
        };
    assertThatThrownBy(suite::checkForLeaks)
        .hasMessageContaining(" 0 bytes of Arrow memory")
        .hasMessageContaining("Box::leak");
  }

  /** Writes truncated copies of the sample with flipped bits, an empty file and random bytes. */
  private static void writeCorruptCopies(Path directory) throws IOException {
    byte[] sample = Files.readAllBytes(SAMPLE);
    Random random = new Random(1);
    for (int index = 0; index < 30; index++) {
      byte[] copy = Arrays.copyOf(sample, 1 + random.nextInt(sample.length));
      for (int flip = 0; flip < 5; flip++) {
        copy[random.nextInt(copy.length)] ^= (byte) (1 << random.nextInt(8));
      }
      Files.write(directory.resolve(index + ".bin"), copy);
    }
    Files.createFile(directory.resolve("empty.bin"));
    random.nextBytes(sample);
    Files.write(directory.resolve("random.bin"), sample);
  }

  private static Dataset<Row> loadPermissively(String format, Path directory) {
    return LocalSpark.session()
        .read()
        .format(format)
        .option("mode", "PERMISSIVE")
        .load(directory.toString());
  }

  private static int countLines(Path directory, String... fileNames) throws IOException {
    int lineCount = 0;
    for (String fileName : fileNames) {
      lineCount += Files.readAllLines(directory.resolve(fileName)).size();
    }
    return lineCount;
  }

  private static Path resolveFile(String artifactId, String relativePath) {
    return sandbox.getProjectDirectory(artifactId).resolve(relativePath);
  }

  private static URL getJarUrl(String artifactId) throws IOException {
    return sandbox.getJar(artifactId).toUri().toURL();
  }
}
