package io.shardwatch.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.dependencies.SlicesRuleDefinition;
import io.shardwatch.app.kafka.EmbeddedBroker;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses APP =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("io.shardwatch.app");

  @Test
  void noPackageDependsOnOneThatDependsOnIt() {
    SlicesRuleDefinition.slices()
        .matching("io.shardwatch.app.(*)")
        .should()
        .beFreeOfCycles()
        .check(APP);
  }

  @Test
  void noCommandStartsABrokerWithoutASecret() {
    assertThat(APP.get(EmbeddedBroker.class).getConstructorCallsToSelf())
        .allMatch(call -> call.getOriginOwner().isEquivalentTo(EmbeddedBroker.class));
  }
}
