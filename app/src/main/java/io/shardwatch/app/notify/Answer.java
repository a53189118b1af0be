package io.shardwatch.app.notify;

/** How one attempt at a delivery ended. */
record Answer(Kind kind, String reason) {
  enum Kind {
    ACCEPTED,
    /** No later attempt at this message can succeed. */
    TOO_LARGE,
    /** Either this message is at fault, or the receiver takes none. */
    REFUSED,
    /** Says nothing about the message. */
    UNAVAILABLE
  }

  static Answer of(int status) {
    Kind kind =
        switch (status) {
          case 413 -> Kind.TOO_LARGE;
          case 408, 429, 502, 503, 504 -> Kind.UNAVAILABLE;
          default -> status / 100 == 2 ? Kind.ACCEPTED : Kind.REFUSED;
        };
    return new Answer(kind, "it answered " + status);
  }
}
