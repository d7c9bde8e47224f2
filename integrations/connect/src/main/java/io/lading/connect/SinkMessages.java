package io.lading.connect;

import io.lading.LadingException;
import io.lading.Reject;
import io.lading.stream.BadEventException;
import io.lading.stream.LostRowsException;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.connect.errors.ConnectException;

/** Renders Lading's messages for a worker's log and a task's status. */
final class SinkMessages {
    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}\\u202A-\\u202E\\u2066-\\u2069]");

    private SinkMessages() {}

    /** One of Lading's sentences, on one line, with the sink's names for options. */
    static String shown(String sentence) {
        return escaped(SettingNames.reworded(sentence));
    }

    private static String escaped(String text) {
        return CONTROL.matcher(text)
                .replaceAll(found -> Matcher.quoteReplacement(
                        "\\u" + HexFormat.of().toHexDigits(found.group().charAt(0))));
    }

    static String of(Reject reject) {
        return escaped("Partition " + reject.source() + ", offset " + reject.line()
                        + (reject.column() == null ? "" : ", column \"" + reject.column() + "\"")
                        + (reject.value() == null ? "" : ", value \"" + reject.value() + "\"") + ": ")
                + shown(reject.reason() + " " + reject.remedy());
    }

    static ConnectException anotherTopic(String partition) {
        return new ConnectException("The stored offset of partition " + partition + " is not about the records that"
                + " it has now: the topic was made again, was cut back, or is another Kafka cluster's. Stop the"
                + " connector, set the partition's offset with PATCH /connectors/NAME/offsets (0 reads it all), and"
                + " resume it. If a connector in another cluster has the same name, give this one a lading.name"
                + " instead.");
    }

    static ConnectException offsetLost(String partition) {
        return new ConnectException("The database no longer has an offset for partition " + partition + ", so it may"
                + " lack any of its records. Stop the connector, set the partition's offset with PATCH"
                + " /connectors/NAME/offsets (0 reads it all), and resume it.");
    }

    static ConnectException failure(Throwable cause) {
        if (cause instanceof LostRowsException) {
            return new ConnectException(shown(String.valueOf(cause.getMessage())) + " To fill it again, stop the"
                    + " connector, DELETE /connectors/NAME/offsets, and resume it. To go on without those rows, set"
                    + " lading.allow=lost-records.");
        }
        if (cause instanceof BadEventException bad) {
            return new ConnectException(of(bad.reject()) + " The records before it are in. To skip such records,"
                    + " set errors.tolerance=all and errors.deadletterqueue.topic.name.");
        }
        if (cause instanceof LadingException) {
            return new ConnectException(shown(String.valueOf(cause.getMessage())), cause);
        }
        return cause instanceof ConnectException connect
                ? connect
                : new ConnectException("The sink has failed.", cause);
    }
}
