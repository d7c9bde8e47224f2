package io.lading.connect;

import java.util.Collection;
import java.util.Map;
import org.apache.kafka.common.TopicPartition;

/**
 * What records do not tell about their topics. Each default is the answer where nothing is known. The call queue's thread
 * makes the calls that wait for a broker, which throw an {@code INTERRUPTED} failure while none answers.
 */
interface KafkaMetadata extends AutoCloseable {
    long NO_OFFSET = -1;

    KafkaMetadata UNKNOWN = new KafkaMetadata() {};

    /** Its id is empty if it is unknown, as on brokers before 2.8. */
    record Topic(String id, int partitions) {}

    /** Leaves out the topics that do not exist. */
    default Map<String, Topic> topics(Collection<String> names) {
        return Map.of();
    }

    /** The first offset that retention has left, in each partition that exists. Compaction does not move it. */
    default Map<TopicPartition, Long> startOffsets(Collection<TopicPartition> partitions) {
        return Map.of();
    }

    default long endOffset(TopicPartition partition) {
        return NO_OFFSET;
    }

    /** What the connector's consumer group has committed. */
    default long groupOffset(TopicPartition partition) {
        return NO_OFFSET;
    }

    /** The text that was committed with that offset. A request that sets the offset leaves none. */
    default String groupOffsetMetadata(TopicPartition partition) {
        return "";
    }

    /** The next offset that the task's consumer reads. It does not wait, and only the task's thread may call it. */
    default long consumerPosition(TopicPartition partition) {
        return NO_OFFSET;
    }

    /** Tells this Connect cluster from others that use the same brokers. */
    default String connectCluster() {
        return "";
    }

    default String consumerGroup() {
        return "";
    }

    @Override
    default void close() {}
}
