package io.shardwatch.benchmarks.speed;

import com.mongodb.ServerAddress;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.bson.BsonDocument;
import org.bson.RawBsonDocument;
import org.jspecify.annotations.Nullable;

/**
 * A mongos on loopback whose change streams are never the slower side. It answers a known reader's
 * {@code getMore} from a {@link Playback}, and passes all else on to a real mongos.
 */
final class StandIn implements AutoCloseable {
  private static final int OP_MSG = 2013;

  /** Length, request id, the request that it answers, and operation code. */
  private static final int HEADER_BYTES = 4 * Integer.BYTES;

  /** In an OP_MSG, the command follows the flags and one byte for the kind of section. */
  private static final int COMMAND_AT = HEADER_BYTES + Integer.BYTES + 1;

  private final ServerSocket listener = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final ServerAddress mongos;
  private final Map<String, Playback> byReader;

  /**
   * @param byReader by a name that the reader's driver gives in its handshake
   */
  @SuppressWarnings("FutureReturnValueIgnored") // Each task ends by failing on its closed socket.
  StandIn(ServerAddress mongos, Map<String, Playback> byReader) throws IOException {
    this.mongos = mongos;
    this.byReader = byReader;
    threads.submit(
        () -> {
          while (true) {
            Socket client = listener.accept();
            threads.submit(() -> serve(client));
          }
        });
  }

  String address() {
    return "127.0.0.1:" + listener.getLocalPort();
  }

  @SuppressWarnings("FutureReturnValueIgnored") // As above.
  private Void serve(Socket client) throws IOException, InterruptedException {
    try (client;
        var server = new Socket(mongos.getHost(), mongos.getPort())) {
      client.setTcpNoDelay(true);
      server.setTcpNoDelay(true);
      threads.submit(() -> server.getInputStream().transferTo(client.getOutputStream()));
      var in = new DataInputStream(client.getInputStream());
      byte[] message = read(in);
      Playback playback = playbackFor(new String(message, StandardCharsets.ISO_8859_1));
      for (; ; message = read(in)) {
        BsonDocument command = commandIn(message);
        if (playback != null && command.containsKey("getMore")) {
          client.getOutputStream().write(replyTo(message, playback.answer(command)));
        } else {
          server.getOutputStream().write(message);
        }
      }
    }
  }

  private @Nullable Playback playbackFor(String handshake) {
    return byReader.keySet().stream()
        .filter(handshake::contains)
        .findFirst()
        .map(byReader::get)
        .orElse(null);
  }

  private static byte[] read(DataInputStream in) throws IOException {
    int length = Integer.reverseBytes(in.readInt());
    var message = new byte[length];
    numbersOf(message).putInt(length);
    in.readFully(message, Integer.BYTES, length - Integer.BYTES);
    return message;
  }

  /** Empty for a handshake in the older form. */
  private static BsonDocument commandIn(byte[] message) {
    return numbersOf(message).getInt(3 * Integer.BYTES) == OP_MSG
        ? new RawBsonDocument(message, COMMAND_AT, numbersOf(message).getInt(COMMAND_AT))
        : new BsonDocument();
  }

  private static byte[] replyTo(byte[] request, byte[] answer) {
    var reply = new byte[COMMAND_AT + answer.length];
    numbersOf(reply)
        .putInt(reply.length)
        .putInt(0)
        .putInt(numbersOf(request).getInt(Integer.BYTES))
        .putInt(OP_MSG)
        .position(COMMAND_AT)
        .put(answer);
    return reply;
  }

  private static ByteBuffer numbersOf(byte[] message) {
    return ByteBuffer.wrap(message).order(ByteOrder.LITTLE_ENDIAN);
  }

  @Override
  public void close() throws IOException {
    listener.close();
    threads.shutdownNow();
  }
}
