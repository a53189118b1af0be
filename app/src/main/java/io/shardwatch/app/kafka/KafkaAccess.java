package io.shardwatch.app.kafka;

import io.shardwatch.app.support.Failure;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * How to reach the brokers.
 *
 * @param passed the user's own client settings, which may hold secrets
 */
public record KafkaAccess(String servers, Map<String, String> passed) {

  public Map<String, Object> settings() {
    Map<String, Object> settings = new HashMap<>(passed);
    settings.put(AdminClientConfig.BOOTSTRAP_SERVERS_CONFIG, servers);
    return settings;
  }

  public KafkaAccess with(Map<String, String> more) {
    Map<String, String> all = new HashMap<>(passed);
    all.putAll(more);
    return new KafkaAccess(servers, all);
  }

  /** Sees only what was committed. */
  public KafkaConsumer<byte[], byte[]> reader() {
    Map<String, Object> settings = settings();
    settings.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed");
    settings.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false);
    settings.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
    return new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer());
  }

  public KafkaProducer<byte[], byte[]> writer() {
    return new KafkaProducer<>(settings(), new ByteArraySerializer(), new ByteArraySerializer());
  }

  /** For a rare record that someone is waiting on. */
  public void sendNow(String topic, byte[] value) {
    Map<String, String> impatient =
        Map.of(
            ProducerConfig.MAX_BLOCK_MS_CONFIG, "10000",
            ProducerConfig.REQUEST_TIMEOUT_MS_CONFIG, "5000",
            ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG, "10000",
            ProducerConfig.LINGER_MS_CONFIG, "0");
    try (KafkaProducer<byte[], byte[]> producer = with(impatient).writer()) {
      producer.send(new ProducerRecord<>(topic, value)).get();
    } catch (ExecutionException | KafkaException e) {
      throw new Failure("Kafka did not take it: " + Failure.rootCause(e).getMessage(), e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new Failure("the monitor is stopping", e);
    }
  }

  @Override
  public String toString() {
    return servers;
  }
}
