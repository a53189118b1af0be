package io.shardwatch.model.engine.review;

import static io.shardwatch.model.engine.review.Changes.GB;
import static io.shardwatch.model.engine.review.Changes.MB;
import static io.shardwatch.model.engine.review.Changes.move;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.shardwatch.model.keys.QueryImpact;
import io.shardwatch.model.keys.QueryImpact.Harm;
import io.shardwatch.model.keys.QueryImpact.Harmed;
import io.shardwatch.model.mongo.routing.CollectionDetails.Sizes;
import io.shardwatch.model.mongo.routing.CollectionDetails.WriteKind;
import io.shardwatch.model.mongo.routing.Resources.Copy;
import io.shardwatch.model.mongo.routing.Resources.Disk;
import io.shardwatch.model.mongo.routing.Resources.History;
import io.shardwatch.model.mongo.routing.Resources.Oplog;
import io.shardwatch.model.plan.Remedy;
import io.shardwatch.model.plan.Step;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ChangePlanTest {
  private final Changes changes = new Changes();

  @Test
  void aPlanWithoutStepsHasNone() {
    assertThat(ChangePlan.of(changes.review(Remedy.WAIT_FOR_BALANCER, 0, List.of()))).isEmpty();
  }

  @Test
  void filtersThatReachMoreShardsThanTodayAreGroupedByTheirFields() {
    changes
        .read("{k: {$gte: 10, $lt: 20}}", 10)
        .read("{k: {$gte: 30, $lt: 40}}", 20)
        .read("{k: 7}", 50)
        .read("{other: 1}", 20);
    QueryImpact impact = of(changes.reshard()).impact();

    assertThat(impact.harmed())
        .extracting(Harmed::harm, group -> group.example().count())
        .containsExactly(tuple(Harm.SCATTERS, 20.0));
    assertThat(impact.shareOf(Harm.SCATTERS)).isCloseTo(0.3, withinPercentage(0.1));
  }

  @ParameterizedTest
  @CsvSource({"8.0.4,0.125,0.25", "7.0.2,0.875,0"})
  void whichWritesFailDependsOnTheServer(String version, double fails, double mayFail) {
    changes.version = version;
    changes
        .write("{k: 1}", WriteKind.UPSERT_MANY, 1)
        .write("{k: 1}", null, 2)
        .write("{k: 1}", WriteKind.FIND_AND_MODIFY, 4)
        .write("{k: 1, _id: 1}", WriteKind.UPSERT_MANY, 1);
    QueryImpact impact = of(changes.refine()).impact();

    assertThat(impact.shareOf(Harm.FAILS)).isEqualTo(fails);
    assertThat(impact.shareOf(Harm.MAY_FAIL)).isEqualTo(mayFail);
  }

  @Test
  void aRefineThatMovesNothingTakesOnlyItsIndexBuild() {
    ChangePlan bare = of(changes.refine());
    assertThat(bare.duration().total().high()).isLessThan(60);
    assertThat(bare.disks()).isEmpty();
    assertThat(bare.oplog()).isNull();

    changes.sizes = new Sizes(4 * GB, GB, Map.of("shard0", 2000 * MB));
    ChangePlan indexed =
        of(
            changes.review(
                Remedy.REFINE,
                0,
                List.of(),
                new Step.CreateIndex(Changes.REFINED),
                new Step.Refine(Changes.REFINED)));
    assertThat(timeOf(indexed)).isEqualTo(new Span(20, 200));
    assertThat(indexed.disks().get(0).neededBytes()).isEqualTo(1000 * MB);
  }

  @Test
  void movesGoByTheCollectionsOwnMigrationsWithoutTheOneThatWaited() {
    Copy usual = new Copy("db.c", MB, 4000);
    changes.history =
        new History(
            List.of(
                new Copy("db.other", MB, 10),
                new Copy("db.other", MB, 10),
                new Copy("db.c", MB, 900_000),
                usual,
                usual,
                usual,
                usual),
            List.of());

    assertThat(timeOf(tenMegabytesMoved())).isEqualTo(new Span(20, 80));
  }

  @Test
  void tinyMigrationsShowNoRate() {
    changes.history = new History(List.of(new Copy("db.c", 500, 4000)), List.of());

    assertThat(tenMegabytesMoved().duration().phases().get(0).pace())
        .isInstanceOf(Pace.Assumed.class);
  }

  @Test
  void aReshardGoesByOneThatOutlastedTheMinimum() {
    changes.history = new History(List.of(), List.of(new Copy("db.d", MB, 310_000)));
    assertThat(timeOf(of(changes.reshard()))).isEqualTo(new Span(300, 300 + 1024 / 5.0));

    changes.history = new History(List.of(), List.of(new Copy("db.d", GB / 2, 1_000_000)));
    assertThat(timeOf(of(changes.reshard()))).isEqualTo(new Span(1000, 4300));
  }

  @Test
  void eachShardIsCheckedAgainstItsOwnDisk() {
    changes.disks =
        Map.of("shard0", new Disk(7 * GB, 10 * GB), "shard1", new Disk(8 * GB, 10 * GB));

    assertThat(of(changes.reshard()).disks())
        .allMatch(disk -> disk.neededBytes() == 5 * GB / 2)
        .extracting(DiskCheck::result)
        .containsExactly(
            Readiness.OK, Readiness.FAILED, Readiness.NOT_CHECKED, Readiness.NOT_CHECKED);
  }

  @Test
  void movedBytesCountOnlyWhereTheyArrive() {
    List<DiskCheck> disks =
        of(changes.review(
                Remedy.MOVE_RANGES,
                800 * MB,
                List.of(),
                move(0, 750, "shard1"),
                move(750, 1000, "shard2")))
            .disks();

    assertThat(disks).extracting(DiskCheck::shard).containsExactly("shard1", "shard2");
    assertThat(disks.get(0).neededBytes()).isCloseTo(750 * MB, withinPercentage(15));
  }

  @Test
  void withoutSizesNothingPassesForEnough() {
    changes.sizes = null;
    changes.disks = Map.of("shard0", new Disk(0, GB));
    ChangePlan change = of(changes.reshard());

    assertThat(change.duration().total()).isNull();
    assertThat(change.disks().get(0).result()).isEqualTo(Readiness.NOT_CHECKED);
  }

  @ParameterizedTest
  @CsvSource({
    "true,24,48,999,OK,OK",
    "true,12,24,999,FAILED,OK",
    "true,0,1,999,FAILED,FAILED",
    "true,168,,2,NOT_CHECKED,OK",
    "false,0,,2,NOT_CHECKED,OK",
    "false,0,,30,OK,OK"
  })
  void theOplogPassesOnlyForATimeThatEveryShardHasLivedThrough(
      boolean rolled, long reaches, Long misses, long age, Readiness reshard, Readiness moves) {
    changes.oplog = new Oplog(rolled, 3600 * reaches, misses == null ? null : 3600 * misses);
    changes.shardAge = 3600 * age;

    assertThat(of(changes.reshard()).oplog().result()).isEqualTo(reshard);
    assertThat(tenMegabytesMoved().oplog().result()).isEqualTo(moves);
  }

  private ChangePlan tenMegabytesMoved() {
    return of(changes.review(Remedy.MOVE_RANGES, 10 * MB, List.of(), move(0, 10, "shard1")));
  }

  private static Span timeOf(ChangePlan change) {
    return change.duration().phases().get(0).time();
  }

  private static ChangePlan of(Review review) {
    return ChangePlan.of(review).orElseThrow();
  }
}
