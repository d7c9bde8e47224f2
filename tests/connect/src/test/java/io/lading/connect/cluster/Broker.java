package io.lading.connect.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lading.internal.sandbox.LoopbackPorts;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringDeserializer;

/** A Kafka broker on loopback, which is its own controller. */
final class Broker implements AutoCloseable {
    final String address;
    final Admin admin;

    private final KafkaJvm jvm;
    private final long startMillis = System.currentTimeMillis();

    Broker(Path folder, List<String> jvmOptions) throws IOException {
        address = "127.0.0.1:" + LoopbackPorts.free();
        String controller = "127.0.0.1:" + LoopbackPorts.free();
        Map<String, String> settings = new HashMap<>(Map.of(
                "process.roles", "broker,controller",
                "node.id", "1",
                "controller.listener.names", "CONTROLLER",
                "offsets.topic.replication.factor", "1",
                "offsets.topic.num.partitions", "1",
                "group.initial.rebalance.delay.ms", "0",
                "group.min.session.timeout.ms", "1000",
                "log.cleaner.enable", "false",
                "auto.create.topics.enable", "false"));
        settings.put("transaction.state.log.replication.factor", "1");
        settings.put("transaction.state.log.min.isr", "1");
        settings.put("transaction.state.log.num.partitions", "1");
        settings.put("listeners", "PLAINTEXT://" + address + ",CONTROLLER://" + controller);
        settings.put("controller.quorum.voters", "1@" + controller);
        settings.put("log.dirs", folder.resolve("topics").toString());
        String file = KafkaJvm.write(folder.resolve("broker.properties"), settings);
        String cluster = "--cluster-id=" + Uuid.randomUuid();
        new KafkaJvm(
                        folder.resolve("format.log"),
                        KafkaJvm.FRUGAL,
                        KafkaJvm::isKafkas,
                        "kafka.tools.StorageTool",
                        "format",
                        cluster,
                        "-c",
                        file)
                .awaitSuccess();
        jvm = new KafkaJvm(folder.resolve("broker.log"), jvmOptions, KafkaJvm::isKafkas, "kafka.Kafka", file);
        admin = Admin.create(Map.of("bootstrap.servers", address));
    }

    void create(String topic, int partitions) throws ExecutionException, InterruptedException {
        admin.createTopics(List.of(new NewTopic(topic, partitions, (short) 1)))
                .all()
                .get();
    }

    KafkaProducer<byte[], byte[]> producer() {
        return new KafkaProducer<>(
                Map.of("bootstrap.servers", address, "batch.size", "262144", "compression.type", "lz4"),
                new ByteArraySerializer(),
                new ByteArraySerializer());
    }

    /** Sends keys and values, by turns, to the first partition. */
    void send(String topic, String... keysAndValues) throws ExecutionException, InterruptedException {
        try (KafkaProducer<byte[], byte[]> producer = producer()) {
            for (int index = 0; index < keysAndValues.length; index += 2) {
                producer.send(new ProducerRecord<>(
                                topic, 0, bytes(keysAndValues[index]), bytes(keysAndValues[index + 1])))
                        .get();
            }
        }
    }

    /** Sends the records {@code {"n":from}} up to {@code until}, all with one timestamp. */
    void sendNumbers(String topic, int from, int until) {
        try (KafkaProducer<byte[], byte[]> producer = producer()) {
            for (int number = from; number < until; number++) {
                producer.send(new ProducerRecord<>(topic, 0, startMillis, null, bytes("{\"n\":" + number + "}")));
            }
        }
    }

    /** The transaction's marker takes the offset after the record's. */
    void sendInTransaction(String topic, String value) {
        try (KafkaProducer<byte[], byte[]> producer = new KafkaProducer<>(
                Map.of("bootstrap.servers", address, "transactional.id", topic),
                new ByteArraySerializer(),
                new ByteArraySerializer())) {
            producer.initTransactions();
            producer.beginTransaction();
            producer.send(new ProducerRecord<>(topic, 0, null, bytes(value)));
            producer.commitTransaction();
        }
    }

    /** Does to the first partition what retention does. */
    void deleteBefore(String topic, long offset) throws ExecutionException, InterruptedException {
        admin.deleteRecords(Map.of(new TopicPartition(topic, 0), RecordsToDelete.beforeOffset(offset)))
                .all()
                .get();
    }

    private static byte[] bytes(String text) {
        return text == null ? null : text.getBytes(UTF_8);
    }

    List<ConsumerRecord<String, String>> records(String topic) {
        try (KafkaConsumer<String, String> consumer = new KafkaConsumer<>(
                Map.of("bootstrap.servers", address), new StringDeserializer(), new StringDeserializer())) {
            List<TopicPartition> partitions = consumer.partitionsFor(topic).stream()
                    .map(info -> new TopicPartition(topic, info.partition()))
                    .toList();
            consumer.assign(partitions);
            consumer.seekToBeginning(partitions);
            Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
            List<ConsumerRecord<String, String>> records = new ArrayList<>();
            while (partitions.stream().anyMatch(partition -> consumer.position(partition) < ends.get(partition))) {
                consumer.poll(Duration.ofMillis(100)).forEach(records::add);
            }
            return records;
        }
    }

    /** The offsets that a connector has committed to Kafka, added up. */
    long committedBy(String connector) throws ExecutionException, InterruptedException {
        return admin
                .listConsumerGroupOffsets("connect-" + connector)
                .partitionsToOffsetAndMetadata()
                .get()
                .values()
                .stream()
                .mapToLong(offset -> offset.offset())
                .sum();
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
        jvm.close();
    }
}
