package io.shardwatch.app.testing;

import java.io.IOException;
import java.util.List;
import org.testcontainers.DockerClientFactory;

/** Somewhere to run {@code mongod} and {@code mongos}. They reach each other on its loopback. */
interface MongoHost {

  /** Docker where it runs, and otherwise local processes. */
  static MongoHost find() throws Exception {
    return DockerClientFactory.instance().isDockerAvailable()
        ? new DockerMongoHost()
        : new LocalMongoHost();
  }

  int freePort() throws IOException;

  /** The address at which a test reaches one of the host's ports. */
  String addressOf(int port);

  /** Creates a directory, and returns its path on the host. */
  String directory(String name) throws Exception;

  /** Creates a file that only the servers can read, and returns its path on the host. */
  String privateFile(String name, String content) throws Exception;

  void start(int port, String program, List<String> args) throws Exception;

  void kill(int port) throws Exception;

  /** Such as {@code STOP}. */
  void signal(int port, String name) throws Exception;
}
