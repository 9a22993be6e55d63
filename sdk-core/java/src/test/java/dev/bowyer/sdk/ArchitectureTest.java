package dev.bowyer.sdk;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The dependency rules of {@code docs/architecture.md}. */
class ArchitectureTest {
  private static final JavaClasses SDK =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.bowyer.sdk");

  /** The internal packages, in the direction in which data flows. */
  private static final List<String> LAYERS =
      List.of(
          "options",
          "io",
          "badrecords",
          "columns",
          "records",
          "sequential",
          "jni",
          "read",
          "spark");

  @Test
  void noPackageDependsOnALaterOne() {
    for (int i = 0; i < LAYERS.size() - 1; i++) {
      noClasses()
          .that()
          .resideInAnyPackage(toPackages(LAYERS.subList(i, i + 1)))
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(toPackages(LAYERS.subList(i + 1, LAYERS.size())))
          .check(SDK);
    }
  }

  @Test
  void everyInternalPackageHasALayer() {
    noClasses()
        .that()
        .resideOutsideOfPackages(toPackages(LAYERS))
        .should()
        .resideInAPackage("..sdk.internal..")
        .check(SDK);
  }

  @Test
  void onlyTheAdapterDependsOnSpark() {
    noClasses()
        .that()
        .resideOutsideOfPackage("..sdk.internal.spark..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.apache.spark..", "scala..")
        .check(SDK);
  }

  @Test
  void onlyTheSourceBaseClassesDependOnTheAdapter() {
    noClasses()
        .that()
        .resideOutsideOfPackage("..sdk.internal.spark..")
        .and()
        .areNotAssignableTo(BowyerSource.class)
        .should()
        .dependOnClassesThat()
        .resideInAPackage("..sdk.internal.spark..")
        .check(SDK);
  }

  /** Relocation into a connector's jar misses the descriptors that such a lambda is matched by. */
  @Test
  void noLambdaIsSerializable() throws IOException {
    for (JavaClass type : SDK) {
      try (InputStream bytes = type.getSource().orElseThrow().getUri().toURL().openStream()) {
        assertThat(new String(bytes.readAllBytes(), ISO_8859_1).contains("$deserializeLambda$"))
            .as("%s has a serializable lambda", type.getName())
            .isFalse();
      }
    }
  }

  @Test
  void adapterPackagesHaveNoCycle() {
    slices().matching("dev.bowyer.sdk.internal.spark.(*)..").should().beFreeOfCycles().check(SDK);
  }

  private static String[] toPackages(List<String> layers) {
    return layers.stream().map(name -> "..sdk.internal." + name + "..").toArray(String[]::new);
  }
}
