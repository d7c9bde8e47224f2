package io.lading.cluster;

import io.lading.LadingException;
import io.lading.Message;
import io.lading.RefusedException;
import io.lading.WrongCallException;
import io.lading.internal.job.ReplanException;
import io.lading.internal.job.ReplanReason;
import java.io.Serializable;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The last packet of a pass over a partition: its result, or a failure that retrying the task would not fix. With
 * neither, the input needs a full scan.
 */
record TaskResult(@Nullable Serializable result, LadingException.@Nullable Kind kind, Message message)
        implements Serializable {

    /** Runs a step that makes the next packet, and turns such a failure into a packet. */
    static byte[] guard(Supplier<byte[]> step) {
        try {
            return step.get();
        } catch (ReplanException e) {
            return RowPacket.ofObject(new TaskResult(null, null, Message.EMPTY));
        } catch (LadingException e) {
            if (e.kind() == LadingException.Kind.INTERRUPTED) {
                throw e;
            }
            return RowPacket.ofObject(new TaskResult(null, e.kind(), e.message()));
        }
    }

    static byte[] of(Serializable result) {
        return RowPacket.ofObject(new TaskResult(result, null, Message.EMPTY));
    }

    /** The result, or else the failure, thrown here. */
    static <T> T open(byte[] packet, Class<T> type) {
        TaskResult outcome = RowPacket.object(packet, TaskResult.class);
        if (outcome.result != null) {
            return type.cast(outcome.result);
        }
        if (outcome.kind == null) {
            throw ReplanReason.NEEDS_FULL_SCAN.exception();
        }
        throw outcome.kind == LadingException.Kind.WRONG_CALL
                ? new WrongCallException(outcome.message)
                : new RefusedException(outcome.message);
    }
}
