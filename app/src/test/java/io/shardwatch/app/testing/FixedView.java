package io.shardwatch.app.testing;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.shardwatch.app.http.View;
import io.shardwatch.app.monitor.Health;
import io.shardwatch.app.notify.Notifier;
import io.shardwatch.app.output.Links;
import io.shardwatch.model.judge.Status;
import java.util.List;
import java.util.Optional;

/** A monitor that shows whatever status a test gives it. */
public final class FixedView implements View {
  private Status status;

  public FixedView show(Status shown) {
    status = shown;
    return this;
  }

  @Override
  public String cluster() {
    return "test";
  }

  @Override
  public boolean partial() {
    return false;
  }

  @Override
  public Links links() {
    return new Links("http://localhost:9464");
  }

  @Override
  public Health health() {
    return new Health(status, true, true, false, false, 0, 0);
  }

  @Override
  public List<ObjectNode> alertHistory() {
    return List.of();
  }

  @Override
  public Optional<Notifier.Deliveries> deliveries() {
    return Optional.empty();
  }
}
