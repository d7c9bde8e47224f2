package io.lading.connect;

import java.util.Arrays;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.sink.SinkRecord;

/** A record's place as the consumer knows it, before any transform. */
record OriginalOffset(TopicPartition partition, long offset) {
    /** Since Kafka 3.6. */
    private static final boolean HAS_ORIGINALS = Arrays.stream(SinkRecord.class.getMethods())
            .anyMatch(method -> method.getName().equals("originalTopic"));

    static OriginalOffset of(SinkRecord record) {
        return HAS_ORIGINALS
                ? new OriginalOffset(
                        new TopicPartition(record.originalTopic(), record.originalKafkaPartition()),
                        record.originalKafkaOffset())
                : onOlderWorker(record);
    }

    static OriginalOffset onOlderWorker(SinkRecord record) {
        ConsumerRecord<?, ?> consumed = OriginalRecord.of(record);
        return consumed == null
                ? new OriginalOffset(new TopicPartition(record.topic(), record.kafkaPartition()), record.kafkaOffset())
                : new OriginalOffset(new TopicPartition(consumed.topic(), consumed.partition()), consumed.offset());
    }
}
