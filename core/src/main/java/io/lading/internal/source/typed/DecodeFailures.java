package io.lading.internal.source.typed;

import io.lading.LadingException;
import io.lading.internal.job.ReplanException;
import io.lading.spi.SourcePart;
import java.io.EOFException;
import java.io.IOException;
import java.util.concurrent.Callable;

/** Turns whatever a library throws at a bad file into a message. */
public final class DecodeFailures {
    private static final int MAX_DETAIL_CHARACTERS = 160;

    private DecodeFailures() {}

    /**
     * Failures of the disk or network must reach this as {@link LadingException}s; all others count as damage. A damaged
     * length or schema can make a library ask for any amount of heap or stack.
     */
    public static <T> T explained(SourcePart part, String format, Callable<T> reading) {
        try {
            return reading.call();
        } catch (ReplanException e) {
            throw e;
        } catch (OutOfMemoryError e) {
            throw refusal(
                    part.name() + " asks for more memory than Java has. It is damaged, or needs a larger heap.", e);
        } catch (Exception | StackOverflowError | AssertionError e) {
            throw explain(part, format, e);
        }
    }

    private static LadingException explain(SourcePart part, String format, Throwable failure) {
        Throwable root = failure;
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof LadingException known) {
                return known;
            }
            if (cause instanceof UnreadableException) {
                return refusal(part.name() + " cannot be read: " + cause.getMessage() + ".", failure);
            }
            root = cause;
        }
        return refusal(
                part.name() + " is cut off or damaged, so it is not a whole " + format + " file (" + detail(root)
                        + "). Copy or export it again.",
                failure);
    }

    private static String detail(Throwable root) {
        String message = root.getMessage();
        if (root instanceof EOFException) {
            return "it ends too early";
        }
        if (message == null || !(root instanceof IOException)) {
            return "its content cannot be decoded";
        }
        return message.substring(0, Math.min(message.length(), MAX_DETAIL_CHARACTERS))
                .replaceAll("\\p{Cc}+", " ");
    }

    private static LadingException refusal(String message, Throwable cause) {
        return new LadingException(LadingException.Kind.REFUSED, message, cause);
    }
}
