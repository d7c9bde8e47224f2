package io.lading.connect;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.connect.sink.SinkRecord;
import org.apache.kafka.connect.sink.SinkTask;
import org.apache.kafka.connect.sink.SinkTaskContext;
import org.jspecify.annotations.Nullable;

/** A task of {@link LadingSinkConnector}. No call waits for the database longer than a few seconds. */
public final class LadingSinkTask extends SinkTask {
    static final String NUMBER = "task.id";

    private final BiFunction<SinkTaskContext, Map<String, String>, KafkaMetadata> kafka;
    private @Nullable RunningTask running;

    /** The worker calls it. */
    public LadingSinkTask() {
        this(BrokerMetadata::open);
    }

    LadingSinkTask(BiFunction<SinkTaskContext, Map<String, String>, KafkaMetadata> kafka) {
        this.kafka = kafka;
    }

    @Override
    public String version() {
        return LadingSinkConnector.VERSION;
    }

    @Override
    public void start(Map<String, String> settings) {
        running = new RunningTask(new SinkSettings(settings), context, kafka.apply(context, settings));
    }

    @Override
    public void open(Collection<TopicPartition> partitions) {
        requireNonNull(running).open(partitions);
    }

    @Override
    public void put(Collection<SinkRecord> records) {
        requireNonNull(running).put(List.copyOf(records));
    }

    @Override
    public Map<TopicPartition, OffsetAndMetadata> preCommit(Map<TopicPartition, OffsetAndMetadata> consumed) {
        return requireNonNull(running).committable(consumed);
    }

    @Override
    public void close(Collection<TopicPartition> partitions) {
        if (running != null) {
            running.close(partitions);
        }
    }

    @Override
    public void stop() {
        if (running != null) {
            running.stop();
        }
    }
}
