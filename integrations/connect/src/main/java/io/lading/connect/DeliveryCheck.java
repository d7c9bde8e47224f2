package io.lading.connect;

import io.lading.internal.stream.writer.StreamWriter;
import io.lading.stream.spi.BulkRemoval;
import io.lading.stream.spi.ChangeEvent;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.kafka.common.TopicPartition;

/**
 * Checks that what a running consumer delivers follows on from what came before. A consumer whose offset is gone moves
 * on without a word, and it knows a topic only by its name. The brokers are asked ahead of the records in question.
 */
final class DeliveryCheck {
    /** Deleting a topic, creating it and filling it past the consumer's offset takes longer. */
    private static final Duration TOPIC_ID_INTERVAL = Duration.ofMillis(500);

    /**
     * Offsets that delivered nothing. Compaction, transaction markers and filters leave such gaps too.
     *
     * @param knownStart the partition's first offset, as far as the task has seen for itself
     */
    record Gap(Track track, long from, long until, long knownStart) {}

    private final KafkaMetadata kafka;
    private final LossPolicy losses;
    private long topicsCheckedNanos = System.nanoTime() - TOPIC_ID_INTERVAL.toNanos();

    DeliveryCheck(KafkaMetadata kafka, LossPolicy losses) {
        this.kafka = kafka;
        this.losses = losses;
    }

    /** The call that the feeder must make before it adds the records that have just come, if one is needed. */
    Optional<Consumer<StreamWriter>> before(List<Track> tracks) {
        List<Gap> gaps =
                tracks.stream().map(Track::takeGap).filter(Objects::nonNull).toList();
        boolean isDue = System.nanoTime() - topicsCheckedNanos >= TOPIC_ID_INTERVAL.toNanos();
        if (isDue) {
            topicsCheckedNanos = System.nanoTime();
        }
        return gaps.isEmpty() && !isDue
                ? Optional.empty()
                : Optional.of(writer -> {
                    if (isDue) {
                        checkTopics(writer, tracks);
                    }
                    checkGaps(writer, gaps);
                });
    }

    private void checkTopics(StreamWriter writer, List<Track> tracks) {
        Map<String, KafkaMetadata.Topic> topics = kafka.topics(
                tracks.stream().map(track -> track.partition.topic()).collect(Collectors.toSet()));
        for (Track track : tracks) {
            KafkaMetadata.Topic topic = topics.get(track.partition.topic());
            if (track.owned && topic != null && track.identity().isOfAnotherTopicThan(topic.id())) {
                writer.flush();
                throw Messages.anotherTopic(track.name);
            }
        }
    }

    private void checkGaps(StreamWriter writer, List<Gap> gaps) {
        List<Gap> owned = gaps.stream().filter(gap -> gap.track().owned).toList();
        if (owned.isEmpty()) {
            return;
        }
        Map<TopicPartition, Long> starts = kafka.startOffsets(
                owned.stream().map(gap -> gap.track().partition).toList());
        for (Gap gap : owned) {
            long start = starts.getOrDefault(gap.track().partition, gap.knownStart());
            if (start > gap.from()) {
                writer.flush();
                losses.recordsDeleted(gap.track().name, gap.from(), Math.min(start, gap.until()));
            }
        }
    }

    static boolean isTruncate(ChangeEvent event) {
        BulkRemoval removal = event.removal();
        return removal != null
                && removal.mirroring() == BulkRemoval.Mirroring.REQUESTED
                && !removal.tables().isEmpty();
    }

    /** The feeder's thread calls it. */
    void checkTruncate(StreamWriter writer, Coordinates place) {
        String topic = place.partition().topic();
        KafkaMetadata.Topic found = kafka.topics(List.of(topic)).get(topic);
        if (found != null && found.partitions() > 1) {
            writer.flush();
            losses.truncateUnordered(Track.nameOf(place.partition()), place.offset(), found.partitions());
        }
    }
}
