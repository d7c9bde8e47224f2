package io.lading.connect;

import io.lading.LadingException;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsResult;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.errors.WakeupException;
import org.apache.kafka.connect.errors.ConnectException;
import org.apache.kafka.connect.sink.SinkTaskContext;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Asks the brokers, with the address and login of the task's own consumer, so it needs no further rights. */
final class BrokerMetadata implements KafkaMetadata {
    private static final Logger LOG = LoggerFactory.getLogger(BrokerMetadata.class);

    /** A standalone worker is a Connect cluster of its own, and has no name. */
    private static final String STANDALONE_WORKER = UUID.randomUUID().toString();

    private final Admin admin;
    private final Consumer<?, ?> consumer;
    private final String connectCluster;
    private final String consumerGroup;

    private BrokerMetadata(WorkerInternals worker, Map<String, String> connector) {
        // In the order in which the worker puts the consumer's settings together.
        Map<String, Object> client = new HashMap<>();
        client.put(
                CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG,
                worker.settings().getOrDefault(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG, "localhost:9092"));
        client.put(CommonClientConfigs.GROUP_ID_CONFIG, "connect-" + connector.get("name"));
        client.putAll(withoutPrefix(worker.settings(), "consumer."));
        client.putAll(withoutPrefix(connector, "consumer.override."));
        // Two clients with one id would clash in JMX.
        client.remove(CommonClientConfigs.CLIENT_ID_CONFIG);
        consumerGroup = String.valueOf(client.remove(CommonClientConfigs.GROUP_ID_CONFIG));
        connectCluster =
                String.valueOf(worker.settings().getOrDefault(CommonClientConfigs.GROUP_ID_CONFIG, STANDALONE_WORKER));
        consumer = worker.consumer();
        admin = Admin.create(client);
    }

    static KafkaMetadata open(SinkTaskContext context, Map<String, String> connector) {
        Optional<WorkerInternals> worker = WorkerInternals.of(context);
        if (worker.isEmpty()) {
            LOG.warn("This runtime does not tell the sink where its brokers are. The sink knows a topic only by its"
                    + " timestamps, and notices records that retention took only when a partition is assigned.");
            return UNKNOWN;
        }
        return new BrokerMetadata(worker.get(), connector);
    }

    private static Map<String, Object> withoutPrefix(Map<String, ?> settings, String prefix) {
        Map<String, Object> found = new HashMap<>();
        settings.forEach((name, value) -> {
            if (name.startsWith(prefix) && value != null) {
                found.put(name.substring(prefix.length()), value);
            }
        });
        return found;
    }

    @Override
    public Map<String, Topic> topics(Collection<String> names) {
        Map<String, Topic> topics = new HashMap<>();
        admin.describeTopics(names)
                .topicNameValues()
                .forEach((name, answer) -> await(answer)
                        .ifPresent(topic -> topics.put(
                                name,
                                new Topic(
                                        idOf(topic.topicId()),
                                        topic.partitions().size()))));
        return topics;
    }

    private static String idOf(Uuid id) {
        return id == null || id.equals(Uuid.ZERO_UUID) ? "" : id.toString();
    }

    @Override
    public Map<TopicPartition, Long> startOffsets(Collection<TopicPartition> partitions) {
        return offsets(partitions, OffsetSpec.earliest());
    }

    @Override
    public long endOffset(TopicPartition partition) {
        return offsets(List.of(partition), OffsetSpec.latest()).getOrDefault(partition, NO_OFFSET);
    }

    private Map<TopicPartition, Long> offsets(Collection<TopicPartition> partitions, OffsetSpec wanted) {
        Map<TopicPartition, OffsetSpec> request = new HashMap<>();
        partitions.forEach(partition -> request.put(partition, wanted));
        ListOffsetsResult result = admin.listOffsets(request);
        Map<TopicPartition, Long> offsets = new HashMap<>();
        for (TopicPartition partition : partitions) {
            await(result.partitionResult(partition)).ifPresent(found -> offsets.put(partition, found.offset()));
        }
        return offsets;
    }

    @Override
    public long groupOffset(TopicPartition partition) {
        return committed(partition).map(OffsetAndMetadata::offset).orElse(NO_OFFSET);
    }

    @Override
    public String groupOffsetMetadata(TopicPartition partition) {
        return committed(partition).map(OffsetAndMetadata::metadata).orElse("");
    }

    private Optional<OffsetAndMetadata> committed(TopicPartition partition) {
        return await(admin.listConsumerGroupOffsets(consumerGroup).partitionsToOffsetAndMetadata())
                .map(offsets -> offsets.get(partition));
    }

    /** Empty if the topic or the group does not exist. */
    private static <T> Optional<T> await(Future<T> answer) {
        try {
            return Optional.of(answer.get());
        } catch (InterruptedException e) {
            throw SinkMessages.interrupted(e);
        } catch (ExecutionException e) {
            Throwable cause = e.getCause();
            if (cause instanceof UnknownTopicOrPartitionException || cause instanceof GroupIdNotFoundException) {
                return Optional.empty();
            }
            if (cause instanceof RetriableException) {
                throw new LadingException(LadingException.Kind.INTERRUPTED, "Kafka does not answer: " + cause, e);
            }
            throw new ConnectException("Kafka refused to describe the task's partitions to its consumer's account.", e);
        }
    }

    @Override
    public long consumerPosition(TopicPartition partition) {
        try {
            return consumer.position(partition, Duration.ZERO);
        } catch (WakeupException e) {
            // It was meant for the worker, which pauses and stops the task by it.
            consumer.wakeup();
            return NO_OFFSET;
        } catch (TimeoutException e) {
            return NO_OFFSET;
        }
    }

    @Override
    public String connectCluster() {
        return connectCluster;
    }

    @Override
    public String consumerGroup() {
        return consumerGroup;
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
    }
}
