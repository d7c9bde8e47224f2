package io.lading.connect;

import io.lading.Counts;
import io.lading.stream.ChangeStreamWriter;
import java.lang.management.ManagementFactory;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Publishes a task's figures. Plain JMX works on every worker, as Connect's own plug-in metrics do not. */
final class SinkMetrics implements SinkMetricsMXBean, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(SinkMetrics.class);

    /** A task that the worker has abandoned may stop after its successor has started. */
    private static final Map<ObjectName, SinkMetrics> HOLDERS = new ConcurrentHashMap<>();

    private final MBeanServer server = ManagementFactory.getPlatformMBeanServer();
    private final WriterCallQueue calls;
    private @Nullable ObjectName name;
    private volatile long pendingRecords;
    private volatile long lagMillis;
    private volatile boolean paused;

    SinkMetrics(WriterCallQueue calls) {
        this.calls = calls;
    }

    void publish(String connector, String task) {
        try {
            ObjectName wanted = new ObjectName("io.lading:type=sink-task,connector="
                    + (connector.matches("[\\w.-]+") ? connector : ObjectName.quote(connector)) + ",task=" + task);
            name = wanted;
            synchronized (HOLDERS) {
                if (server.isRegistered(wanted)) {
                    server.unregisterMBean(wanted);
                }
                server.registerMBean(this, wanted);
                HOLDERS.put(wanted, this);
            }
        } catch (JMException e) {
            LOG.warn("The task's metrics cannot be published.", e);
        }
    }

    void update(AssignedPartitions assigned, boolean flowing) {
        paused = !flowing;
        pendingRecords = assigned.pendingRecords();
        lagMillis = assigned.lagMillis();
    }

    private Counts counts() {
        ChangeStreamWriter writer = calls.writer();
        return writer == null ? Counts.ZERO : writer.counts();
    }

    @Override
    public long getInserted() {
        return counts().inserted();
    }

    @Override
    public long getUpdated() {
        return counts().updated();
    }

    @Override
    public long getDeleted() {
        return counts().deleted();
    }

    @Override
    public long getSkipped() {
        return counts().skipped();
    }

    @Override
    public long getRejected() {
        return counts().rejected();
    }

    @Override
    public long getRemoved() {
        ChangeStreamWriter writer = calls.writer();
        return writer == null ? 0 : writer.removed();
    }

    @Override
    public long getWaitingOrphans() {
        ChangeStreamWriter writer = calls.writer();
        return writer == null ? 0 : writer.waitingOrphans();
    }

    @Override
    public long getPendingRecords() {
        return pendingRecords;
    }

    @Override
    public long getLagMillis() {
        return lagMillis;
    }

    @Override
    public boolean isPaused() {
        return paused;
    }

    @Override
    public boolean isExactlyOnce() {
        ChangeStreamWriter writer = calls.writer();
        return writer != null && writer.isExactlyOnce();
    }

    @Override
    public void close() {
        synchronized (HOLDERS) {
            try {
                if (name != null && HOLDERS.remove(name, this)) {
                    server.unregisterMBean(name);
                }
            } catch (JMException e) {
                LOG.warn("The task's metrics cannot be withdrawn.", e);
            }
        }
    }
}
