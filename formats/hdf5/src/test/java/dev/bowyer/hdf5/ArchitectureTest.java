package dev.bowyer.hdf5;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .importPackagesOf(Hdf5Source.class);

  @Test
  void packagesHaveNoCycles() {
    slices().matching("dev.bowyer.(**)").should().beFreeOfCycles().check(CLASSES);
  }

  @Test
  void usesNeitherSdkInternalsNorSparkNorHadoop() {
    noClasses()
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "dev.bowyer.sdk.internal..", "org.apache.spark..", "org.apache.hadoop..")
        .check(CLASSES);
  }
}
