package io.lading.connect;

import io.lading.stream.ChangeStreamWriter;
import io.lading.stream.ResumeOffset;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.errors.ConnectException;
import org.jspecify.annotations.Nullable;

/**
 * Claims a partition, and checks that its stored offset still holds: that it is this topic's and this connector's, that
 * the records after it are still in Kafka, and that the rows before it are still in their tables.
 *
 * @param stream its name in the ledger
 * @param table the table's name or pattern
 */
record ResumeCheck(KafkaMetadata kafka, LossPolicy losses, String stream, String table) {
    /**
     * Where a claimed partition resumes.
     *
     * @param stored null if the ledger has no offset for it
     * @param identity what to store beside its offsets from now on
     * @param startOffset the first that the partition still has; {@link KafkaMetadata#NO_OFFSET} if it is unknown
     */
    record Resume(@Nullable ResumeOffset stored, OffsetMark identity, long startOffset) {}

    /**
     * Erases the offsets of the partitions that a request names. {@code DELETE /offsets} names only those that the
     * consumer group knows, which leaves out a topic that was deleted and offsets that have expired, and it looks just
     * like a PATCH that erases a few. So the others are marked, and their next claim tells which it was.
     */
    static void alterOffsets(ChangeStreamWriter writer, Map<TopicPartition, Long> offsets) {
        offsets.keySet().forEach(partition -> writer.forget(PartitionState.nameOf(partition)));
        if (offsets.values().stream().allMatch(Objects::isNull)) {
            Function<ResumeOffset, String> marked = stored ->
                    OffsetMark.parse(stored.mark()).afterResetRequest().text();
            writer.storedPartitions().forEach(partition -> writer.amend(partition, marked, List.of()));
        }
    }

    /** The call queue's thread calls it, again after an outage. */
    Resume claim(ChangeStreamWriter writer, TopicPartition partition) {
        String name = PartitionState.nameOf(partition);
        KafkaMetadata.Topic topic = kafka.topics(List.of(partition.topic())).get(partition.topic());
        OffsetMark identity = OffsetMark.of(topic == null ? "" : topic.id(), kafka, table);
        // A request for the offsets of a topic that was just deleted would only time out.
        long start = topic == null
                ? KafkaMetadata.NO_OFFSET
                : kafka.startOffsets(List.of(partition)).getOrDefault(partition, KafkaMetadata.NO_OFFSET);
        ResumeOffset stored = writer.claim(name).orElse(null);
        // Before a partition's first record, the worker may already have committed the offset at which it starts.
        if (stored != null
                && OffsetMark.parse(stored.mark()).mayBeReset()
                && kafka.groupOffset(partition) <= Math.max(0, start)) {
            writer.forget(name);
            stored = writer.claim(name).orElse(null);
        }
        if (stored == null) {
            // Offset 0 asks for all that there is.
            long offset = start > 0 ? kafka.groupOffset(partition) : 0;
            if (offset > 0 && offset < start) {
                losses.recordsDeleted(name, offset, start);
            }
        } else {
            identity = identity.orTopicOf(OffsetMark.parse(stored.mark()));
            stored = checked(writer, partition, stored, identity, start);
        }
        return new Resume(stored, identity, start);
    }

    /** Committed to Kafka with each offset that the ledger has too. */
    String offsetMetadata(ChangeStreamWriter writer) {
        return writer.isExactlyOnce() ? "lading:" + ResumeOffset.hash(stream) : "";
    }

    /** With no stored offset a partition starts at the group's, unless that came from a ledger which has lost it. */
    void requireNoLostOffset(ChangeStreamWriter writer, TopicPartition partition, Resume resume) {
        if (resume.stored() == null
                && writer.isExactlyOnce()
                && !losses.isAllowed()
                && kafka.groupOffsetMetadata(partition).equals(offsetMetadata(writer))
                && kafka.groupOffset(partition) > Math.max(0, resume.startOffset())) {
            throw SinkMessages.offsetLost(PartitionState.nameOf(partition));
        }
    }

    private @Nullable ResumeOffset checked(
            ChangeStreamWriter writer, TopicPartition partition, ResumeOffset stored, OffsetMark identity, long start) {
        String name = PartitionState.nameOf(partition);
        OffsetMark mark = OffsetMark.parse(stored.mark());
        long end = start < 0 ? KafkaMetadata.NO_OFFSET : kafka.endOffset(partition);
        if (mark.isOfAnotherTopicThan(identity.topicId()) || (end >= 0 && end < stored.offset())) {
            throw SinkMessages.anotherTopic(name);
        }
        if (mark.isOfAnotherConnectorThan(identity)) {
            throw new ConnectException("The stored offset of partition " + name + ", " + stored.offset() + ", is that"
                    + " of a connector of the same name in another Connect cluster. Give this one a lading.name and a"
                    + " consumer.override.group.id of its own. If it replaces the other, stop it, set the partition's"
                    + " offset with PATCH /connectors/NAME/offsets, and resume it.");
        }
        if (stored.offset() < start) {
            losses.recordsDeleted(name, stored.offset(), start);
        }
        List<String> lostTables = writer.lostTables(name);
        if (!lostTables.isEmpty()) {
            losses.tablesLost(name, lostTables);
        }
        // Stored at once, since an idle partition would otherwise never learn its topic's id.
        OffsetMark current = identity.withTimestamp(mark.timestamp());
        if (current.equals(mark) && lostTables.isEmpty()) {
            return stored;
        }
        writer.amend(name, now -> now.offset() == stored.offset() ? current.text() : now.mark(), lostTables);
        return writer.claim(name).orElse(null);
    }
}
