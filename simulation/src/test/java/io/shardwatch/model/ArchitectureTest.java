package io.shardwatch.model;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noMethods;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.dependencies.SlicesRuleDefinition;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses MODEL =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("io.shardwatch.model", "io.shardwatch.simulation");

  private static final Pattern IMPURE =
      Pattern.compile(
          "java\\.lang\\.System\\.(currentTimeMillis|nanoTime).*|java\\.time\\.\\w+\\.now.*|java\\.time\\.Clock\\..*"
              + "|.*\\.(Date|Random|SplittableRandom|ObjectId|BsonObjectId)\\.<init>\\(\\)|.*Math\\.random.*|.*\\.randomUUID.*"
              + "|.*(ThreadLocalRandom|SecureRandom).*|.*Collections\\.shuffle\\(java\\.util\\.List\\)");

  @Test
  void theModelKnowsNothingOfKafkaMetricsOrHttp() {
    classes()
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(
            "",
            "io.shardwatch.model..",
            "io.shardwatch.simulation",
            "java.lang..",
            "java.util..",
            "java.time..",
            "java.math",
            "java.io",
            "java.nio",
            "java.nio.charset",
            "java.security",
            "org.bson..",
            "org.jspecify..",
            "org.slf4j",
            "com.dynatrace.hash4j..",
            "com.carrotsearch.hppc..",
            "com.fasterxml.jackson..")
        .check(MODEL);
  }

  @Test
  void noPackageDependsOnOneThatDependsOnIt() {
    SlicesRuleDefinition.slices()
        .matching("io.shardwatch.model.(**)")
        .should()
        .beFreeOfCycles()
        .check(MODEL);
  }

  @Test
  void theStagesOfASliceTakeValuesAndNoCallbacksOrShelves() {
    noMethods()
        .that()
        .arePublic()
        .and()
        .areDeclaredInClassesThat()
        .resideInAnyPackage("..model.rules", "..model.plan", "..model.alert")
        .should()
        .haveRawParameterTypes(
            DescribedPredicate.<List<JavaClass>>describe(
                "include a callback",
                types ->
                    types.stream()
                        .anyMatch(type -> type.getPackageName().equals("java.util.function"))))
        .check(MODEL);
    noClasses()
        .that()
        .resideInAnyPackage("..model.rules..", "..model.plan", "..model.alert")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("..model.state")
        .check(MODEL);
  }

  @Test
  void theModelReadsNoClockAndDrawsNoUnseededRandomness() {
    noClasses()
        .should()
        .accessTargetWhere(
            DescribedPredicate.<JavaAccess<?>>describe(
                "is a clock or unseeded",
                access -> IMPURE.matcher(access.getTarget().getFullName()).matches()))
        .check(MODEL);
  }
}
