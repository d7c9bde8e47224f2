package io.lading.connect;

import io.lading.stream.ResumeOffset;

/**
 * What the ledger stores beside a partition's offset, to tell whose offset it is. Any part can be empty, for unknown.
 *
 * @param timestamp that of the record before the offset, if the sink has read one there
 * @param connectCluster a hash of the Connect cluster's name
 * @param groupAndTable a hash of the consumer group and the table's name or pattern
 * @param mayBeReset whether offsets were erased since, by a request that did not name this partition
 */
record OffsetMark(String timestamp, String topicId, String connectCluster, String groupAndTable, boolean mayBeReset) {
    static final OffsetMark NONE = parse("");

    private static final int PARTS = 5;
    private static final String RESET = "reset";

    static OffsetMark of(String topicId, KafkaMetadata kafka, String table) {
        return kafka.connectCluster().isEmpty()
                ? NONE
                : new OffsetMark(
                        "",
                        topicId,
                        ResumeOffset.hash(kafka.connectCluster()),
                        ResumeOffset.hash(kafka.consumerGroup() + "\n" + table),
                        false);
    }

    /** Empty parts at the end may be left out. */
    static OffsetMark parse(String text) {
        String[] parts = (text + ":".repeat(PARTS)).split(":", -1);
        return new OffsetMark(parts[0], parts[1], parts[2], parts[3], parts[4].equals(RESET));
    }

    String text() {
        return String.join(":", timestamp, topicId, connectCluster, groupAndTable) + (mayBeReset ? ":" + RESET : "");
    }

    OffsetMark withTimestamp(String other) {
        return new OffsetMark(other, topicId, connectCluster, groupAndTable, mayBeReset);
    }

    /** An id that is known is not given up for one that is not. */
    OffsetMark orTopicOf(OffsetMark stored) {
        return topicId.isEmpty()
                ? new OffsetMark(timestamp, stored.topicId, connectCluster, groupAndTable, mayBeReset)
                : this;
    }

    OffsetMark afterResetRequest() {
        return new OffsetMark(timestamp, topicId, connectCluster, groupAndTable, true);
    }

    boolean isOfAnotherTopicThan(String id) {
        return differ(topicId, id);
    }

    /** A connector that has moved to other workers keeps its consumer group and its table, and so its offsets. */
    boolean isOfAnotherConnectorThan(OffsetMark other) {
        return differ(connectCluster, other.connectCluster) && differ(groupAndTable, other.groupAndTable);
    }

    private static boolean differ(String one, String other) {
        return !one.isEmpty() && !other.isEmpty() && !one.equals(other);
    }
}
