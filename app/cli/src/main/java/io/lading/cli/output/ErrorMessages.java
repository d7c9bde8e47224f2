package io.lading.cli.output;

import io.lading.Lading;
import io.lading.LadingException;
import io.lading.LadingException.Kind;
import io.lading.StoppedException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.InvalidPathException;
import java.sql.SQLException;
import org.mariadb.jdbc.client.ColumnDecoder;

/** Turns whatever went wrong into one line. */
public final class ErrorMessages {

    private ErrorMessages() {}

    public static LadingException explain(Throwable thrown) {
        if (thrown instanceof LadingException failure) {
            return failure;
        }
        if (thrown instanceof SQLException e) {
            return Lading.explain(e);
        }
        if (thrown instanceof OutOfMemoryError) {
            return new StoppedException(
                    "Out of memory. Lower --memory, --threads or --chunk-size, or give Java more with -Xmx.", thrown);
        }
        if (thrown instanceof InvalidPathException e) {
            return new LadingException(Kind.WRONG_CALL, "A path cannot be used: " + e.getReason() + ".", e);
        }
        if (thrown instanceof UncheckedIOException e) {
            return new StoppedException("Reading or writing failed: " + e.getCause(), e);
        }
        if (isUnknownColumnType(thrown)) {
            return new LadingException(
                    Kind.REFUSED,
                    "The result has a column of a type that the driver cannot read, such as MySQL's VECTOR. Leave it"
                            + " out, or select VECTOR_TO_STRING(column) or HEX(column).",
                    thrown);
        }
        return new LadingException(
                Kind.REFUSED, "A fault in Lading: " + thrown + ". LADING_DEBUG=1 shows where it is.", thrown);
    }

    /** The driver has no check for a type code that it does not know. */
    private static boolean isUnknownColumnType(Throwable thrown) {
        StackTraceElement[] trace = thrown.getStackTrace();
        return thrown instanceof NullPointerException
                && trace.length > 0
                && trace[0].getClassName().equals(ColumnDecoder.class.getName());
    }

    public static LadingException outputLost() {
        return new StoppedException("Standard output is closed or full, so the output is incomplete.", null);
    }

    public static void print(CommandEnvironment env, LadingException failure) {
        env.printErr("lading: " + failure.getMessage());
        if ("1".equals(env.variables().get("LADING_DEBUG"))) {
            StringWriter trace = new StringWriter();
            failure.printStackTrace(new PrintWriter(trace));
            trace.toString().lines().forEach(line -> env.printErr(line.replace("\t", "    ")));
        }
    }
}
