package io.shardwatch.model.mongo.key;

import io.shardwatch.model.BadInputException;
import io.shardwatch.model.Limits;
import java.io.Reader;
import org.bson.json.JsonReader;

/** Refuses Extended JSON that is nested past the limit. */
public final class BoundedJsonReader extends JsonReader {
  private int depth;

  public BoundedJsonReader(String json) {
    super(json);
  }

  public BoundedJsonReader(Reader json) {
    super(json);
  }

  @Override
  protected void doReadStartDocument() {
    descend();
    super.doReadStartDocument();
  }

  @Override
  protected void doReadStartArray() {
    descend();
    super.doReadStartArray();
  }

  @Override
  public void readEndDocument() {
    depth--;
    super.readEndDocument();
  }

  @Override
  public void readEndArray() {
    depth--;
    super.readEndArray();
  }

  private void descend() {
    if (++depth > Limits.DEPTH) {
      throw new BadInputException(Limits.TOO_DEEP);
    }
  }
}
