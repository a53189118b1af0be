package io.shardwatch.benchmarks.referee;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.EnumSet;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class RefereeTest {
  @Test
  @Tag("slow")
  void noAlertOfAFewHistoriesClaimsWhatIsFalse() {
    Rulings rulings = Referee.onHistories(1, 6);

    assertThat(rulings.falseClaims()).isEmpty();
    assertThat(EnumSet.complementOf(EnumSet.of(Claim.WILL_REACH, Claim.PEERS_ROSE)))
        .allMatch(claim -> rulings.checked(claim) > 0);
  }

  /** None of the few histories above has such an end. */
  @Test
  @Tag("full")
  void aShardThatItsPeersCaughtUpWithIsRuledOn() {
    Rulings rulings = Referee.onHistories(8, 1);

    assertThat(rulings.checked(Claim.PEERS_ROSE)).isPositive();
    assertThat(rulings.falseClaims()).isEmpty();
  }

  /** A shard takes its most only after its peers have risen, and then ends without a fall. */
  @Test
  @Tag("full")
  void aLatePeakDoesNotHideThatThePeersRose() {
    assertThat(Referee.onHistories(251, 1).falseClaims()).isEmpty();
  }

  /** A second plan is made half a minute after one for a tenant that is growing fast. */
  @Test
  @Tag("full")
  void anotherPlanDoesNotPassOldBytesOffAsNew() {
    assertThat(Referee.onHistories(115, 1).falseClaims()).isEmpty();
  }

  /** A tenant gets a shard of its own, on which a job is sweeping another collection. */
  @Test
  @Tag("full")
  void aJobsWritesLeaveAShardWithTheirCollection() {
    assertThat(Referee.onHistories(32, 1).falseClaims()).isEmpty();
  }

  /** A hot tenant goes quiet before a reshard ends, while other writes keep growing. */
  @Test
  @Tag("full")
  void growthAfterAReshardIsNotTakenForACure() {
    assertThat(Referee.onHistories(600, 1).falseClaims()).isEmpty();
  }

  /** A tenant is spread over all shards by a refine, and a small sample has too little of it. */
  @Test
  @Tag("full")
  void aWhatIfGoesByATenantsCountedWrites() {
    assertThat(Referee.onHistories(334, 1).falseClaims()).isEmpty();
  }

  /** A key is refined within a step, and a job then starts on another shard. */
  @Test
  @Tag("full")
  void aTenantKeepsItsShareInTheMinuteOfARefine() {
    assertThat(Referee.onHistories(484, 1).falseClaims()).isEmpty();
  }

  /** A reshard is planned while a tenant of another collection heats a second shard. */
  @Test
  @Tag("full")
  void aReshardSparesAnotherHotShard() {
    assertThat(Referee.onHistories(492, 1).falseClaims()).isEmpty();
  }

  /** A reshard spreads a job's updates, while a tenant on another shard goes quiet. */
  @Test
  @Tag("full")
  void loadThatANewKeyMayHaveSpreadIsNotSaidToHaveFallen() {
    assertThat(Referee.onHistories(925, 1).falseClaims()).isEmpty();
  }
}
