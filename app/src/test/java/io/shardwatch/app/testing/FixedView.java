package io.shardwatch.app.testing;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.shardwatch.app.query.Deliveries;
import io.shardwatch.app.query.Health;
import io.shardwatch.app.query.View;
import io.shardwatch.model.engine.Status;
import io.shardwatch.model.mongo.event.Scope;
import io.shardwatch.model.summary.fold.Summary;
import io.shardwatch.streams.Links;
import io.shardwatch.streams.StoredJudge;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** A monitor that shows whatever status a test gives it. */
public class FixedView implements View {
  private volatile Status status;

  public FixedView show(Status shown) {
    status = shown;
    return this;
  }

  @Override
  public String cluster() {
    return "test";
  }

  @Override
  public Scope scope() {
    return Scope.ALL;
  }

  @Override
  public <T> T ask(Function<StoredJudge, T> read) {
    throw new UnsupportedOperationException("a status has no store behind it");
  }

  @Override
  public void send(Summary review) {
    throw new UnsupportedOperationException("a status has no store behind it");
  }

  @Override
  public Links links() {
    return new Links("http://localhost:9464");
  }

  @Override
  public Health health() {
    return new Health(status, true, true, false, false, 0, List.of());
  }

  @Override
  public Health verdicts() {
    return health();
  }

  @Override
  public Optional<List<ObjectNode>> alertHistory() {
    return Optional.empty();
  }

  @Override
  public Optional<Deliveries> deliveries() {
    return Optional.empty();
  }
}
