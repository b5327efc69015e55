package dev.tidemark.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noMethods;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses CODE =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .withImportOption(location -> !location.contains("-tests.jar"))
          .importPackages("dev.tidemark");

  @Test
  void modelsKnowNoFramework() {
    classes()
        .that()
        .resideInAPackage("dev.tidemark.models..")
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(
            "dev.tidemark.models..",
            "java..",
            "jdk.incubator.vector",
            "org.hipparchus..",
            "org.apache.commons..",
            "org.jspecify..",
            "")
        .check(CODE);
  }

  @Test
  void modelsUseNoClockNoUnseededChanceAndNoNativeCode() {
    noClasses()
        .that()
        .resideInAPackage("dev.tidemark.models..")
        .should()
        .callMethod(System.class, "currentTimeMillis")
        .orShould()
        .callMethod(System.class, "nanoTime")
        .orShould()
        .callMethod(Instant.class, "now")
        .orShould()
        .dependOnClassesThat()
        .areAssignableTo(Clock.class)
        .orShould()
        .callMethod(Math.class, "random")
        .orShould()
        .callConstructor(Random.class)
        .check(CODE);
    noMethods().should().haveModifier(JavaModifier.NATIVE).check(CODE);
  }

  @Test
  void operatorsKnowOnlyModelsAndFlink() {
    noClasses()
        .that()
        .resideInAPackage("dev.tidemark.operators..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "dev.tidemark.job..", "dev.tidemark.cli..", "..kafka..", "com.fasterxml..")
        .check(CODE);
  }

  @Test
  void theJobNeedsNothingOfTheCommandLines() {
    noClasses()
        .that()
        .resideInAPackage("dev.tidemark.job..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "dev.tidemark.cli..", "picocli..", "kafka..", "org.apache.flink.runtime.minicluster..")
        .check(CODE);
  }

  @Test
  void noPackagesAndNoParentsFormACycle() {
    for (String slice : List.of("dev.tidemark.(**)", "dev.tidemark.(*).(*)..")) {
      slices().matching(slice).should().beFreeOfCycles().check(CODE);
    }
  }

  @Test
  void theAutoscalersEndpointKnowsNothingOfThePage() {
    noClasses()
        .that()
        .haveSimpleName("DecisionEndpoint")
        .or()
        .resideInAPackage("..server.latest")
        .should()
        .transitivelyDependOnClassesThat()
        .resideInAPackage("..server.page")
        .check(CODE);
  }
}
