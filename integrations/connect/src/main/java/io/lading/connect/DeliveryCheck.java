package io.lading.connect;

import io.lading.stream.ChangeStreamWriter;
import io.lading.stream.spi.BulkRemoval;
import io.lading.stream.spi.ChangeEvent;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.kafka.common.TopicPartition;

/**
 * Checks that what a running consumer delivers follows on from what came before. A consumer whose offset is gone moves
 * on silently, and it knows a topic only by its name. The brokers are asked ahead of the records in question.
 */
final class DeliveryCheck {
    /** Deleting a topic, creating it and filling it past the consumer's offset takes longer. */
    private static final Duration TOPIC_ID_INTERVAL = Duration.ofMillis(500);

    /**
     * Offsets that delivered nothing. Compaction, transaction markers and filters leave such gaps too.
     *
     * @param knownStart the partition's first offset, as far as the task has seen for itself
     */
    record Gap(PartitionState state, long from, long until, long knownStart) {}

    private final KafkaMetadata kafka;
    private final LossPolicy losses;
    private long topicsCheckedNanos = System.nanoTime() - TOPIC_ID_INTERVAL.toNanos();

    DeliveryCheck(KafkaMetadata kafka, LossPolicy losses) {
        this.kafka = kafka;
        this.losses = losses;
    }

    /** Queues the checks that are due before the records that have just come are added. */
    void submit(List<PartitionState> states, WriterCallQueue calls) {
        List<Gap> gaps = states.stream()
                .map(PartitionState::takeGap)
                .filter(Objects::nonNull)
                .toList();
        boolean isDue = System.nanoTime() - topicsCheckedNanos >= TOPIC_ID_INTERVAL.toNanos();
        if (isDue) {
            topicsCheckedNanos = System.nanoTime();
        }
        if (isDue || !gaps.isEmpty()) {
            calls.submit(writer -> {
                if (isDue) {
                    checkTopics(writer, states);
                }
                checkGaps(writer, gaps);
            });
        }
    }

    private void checkTopics(ChangeStreamWriter writer, List<PartitionState> states) {
        Map<String, KafkaMetadata.Topic> topics = kafka.topics(
                states.stream().map(state -> state.partition.topic()).collect(Collectors.toSet()));
        for (PartitionState state : states) {
            KafkaMetadata.Topic topic = topics.get(state.partition.topic());
            if (state.isOwned() && topic != null && state.identity().isOfAnotherTopicThan(topic.id())) {
                writer.flush();
                throw SinkMessages.anotherTopic(state.name);
            }
        }
    }

    private void checkGaps(ChangeStreamWriter writer, List<Gap> gaps) {
        List<Gap> owned = gaps.stream().filter(gap -> gap.state().isOwned()).toList();
        if (owned.isEmpty()) {
            return;
        }
        Map<TopicPartition, Long> starts = kafka.startOffsets(
                owned.stream().map(gap -> gap.state().partition).toList());
        for (Gap gap : owned) {
            long start = starts.getOrDefault(gap.state().partition, gap.knownStart());
            if (start > gap.from()) {
                writer.flush();
                losses.recordsDeleted(gap.state().name, gap.from(), Math.min(start, gap.until()));
            }
        }
    }

    static boolean isTruncate(ChangeEvent event) {
        BulkRemoval removal = event.removal();
        return removal != null
                && removal.mirroring() == BulkRemoval.Mirroring.REQUESTED
                && !removal.tables().isEmpty();
    }

    /** The call queue's thread calls it. */
    void checkTruncate(ChangeStreamWriter writer, OriginalOffset original) {
        String topic = original.partition().topic();
        KafkaMetadata.Topic found = kafka.topics(List.of(topic)).get(topic);
        if (found != null && found.partitions() > 1) {
            writer.flush();
            losses.truncateUnordered(
                    PartitionState.nameOf(original.partition()), original.offset(), found.partitions());
        }
    }
}
