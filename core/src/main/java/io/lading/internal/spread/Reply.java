package io.lading.internal.spread;

import io.lading.LadingException;
import io.lading.RefusedException;
import io.lading.WrongCallException;
import io.lading.internal.input.MoreFieldsException;
import io.lading.internal.value.SurveyNeededException;
import java.io.Serializable;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The last parcel of a pass over a share: its result, or a failure that trying again would not mend.
 *
 * @param kind null unless it failed with a message
 */
record Reply(@Nullable Serializable result, LadingException.@Nullable Kind kind, String message)
        implements Serializable {

    /** Runs a step that makes the next parcel, and makes a reply of such a failure. */
    static byte[] guard(Supplier<byte[]> step) {
        try {
            return step.get();
        } catch (SurveyNeededException | MoreFieldsException e) {
            return Parcel.ofObject(new Reply(null, null, ""));
        } catch (LadingException e) {
            if (e.kind() == LadingException.Kind.INTERRUPTED) {
                throw e;
            }
            return Parcel.ofObject(new Reply(null, e.kind(), String.valueOf(e.getMessage())));
        }
    }

    static byte[] of(Serializable result) {
        return Parcel.ofObject(new Reply(result, null, ""));
    }

    /** The result, or else the failure, thrown here. */
    static <T> T open(byte[] parcel, Class<T> type) {
        Reply reply = Parcel.object(parcel, Reply.class);
        if (reply.result != null) {
            return type.cast(reply.result);
        }
        if (reply.kind == null) {
            throw new SurveyNeededException();
        }
        throw reply.kind == LadingException.Kind.WRONG_CALL
                ? new WrongCallException(reply.message)
                : new RefusedException(reply.message);
    }
}
