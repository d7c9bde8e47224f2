package io.lading.internal.cluster;

import io.lading.LadingException;
import io.lading.RefusedException;
import io.lading.WrongCallException;
import io.lading.internal.job.ReplanException;
import io.lading.internal.job.ReplanReason;
import java.io.Serializable;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The last parcel of a pass over a share: its result, or a failure that trying again would not mend.
 *
 * @param kind null unless it failed with a message
 */
record TaskResult(@Nullable Serializable result, LadingException.@Nullable Kind kind, String message)
        implements Serializable {

    /** Runs a step that makes the next parcel, and makes a reply of such a failure. */
    static byte[] guard(Supplier<byte[]> step) {
        try {
            return step.get();
        } catch (ReplanException e) {
            return RowPacket.ofObject(new TaskResult(null, null, ""));
        } catch (LadingException e) {
            if (e.kind() == LadingException.Kind.INTERRUPTED) {
                throw e;
            }
            return RowPacket.ofObject(new TaskResult(null, e.kind(), String.valueOf(e.getMessage())));
        }
    }

    static byte[] of(Serializable result) {
        return RowPacket.ofObject(new TaskResult(result, null, ""));
    }

    /** The result, or else the failure, thrown here. */
    static <T> T open(byte[] parcel, Class<T> type) {
        TaskResult reply = RowPacket.object(parcel, TaskResult.class);
        if (reply.result != null) {
            return type.cast(reply.result);
        }
        if (reply.kind == null) {
            throw ReplanReason.NEEDS_FULL_SCAN.exception();
        }
        throw reply.kind == LadingException.Kind.WRONG_CALL
                ? new WrongCallException(reply.message)
                : new RefusedException(reply.message);
    }
}
