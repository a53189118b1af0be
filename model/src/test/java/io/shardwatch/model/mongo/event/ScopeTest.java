package io.shardwatch.model.mongo.event;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScopeTest {
  private final Scope filter =
      new Scope(
          List.of(NamespaceGlob.parse("shop"), NamespaceGlob.parse("c++.log.*")),
          List.of(NamespaceGlob.parse("*.tmp_*")),
          Map.of());

  @ParameterizedTest
  @CsvSource({
    "shop.orders,true",
    "shop2.orders,false",
    "c++.log.2026,true",
    "c++.logs,false",
    "cc.log.1,false",
    "shop.tmp_1,false",
    "shop.system.views,false"
  })
  void onlyTheStarIsSpecial(String namespace, boolean accepted) {
    assertThat(filter.accepts(namespace)).isEqualTo(accepted);
  }
}
