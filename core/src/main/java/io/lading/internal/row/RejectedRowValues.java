package io.lading.internal.row;

import static java.util.Objects.requireNonNull;

import io.lading.Message;
import io.lading.Option;
import io.lading.Reject;
import io.lading.internal.value.WireBuffer;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The values of a {@link Row#REJECTED} row: the column, the value, and then the reason and the remedy. Each message is
 * its number of parts, and for each part an option's name (NULL for plain text) and a text. No stored format or hash
 * depends on this layout.
 */
final class RejectedRowValues {
    private RejectedRowValues() {}

    static void write(WireBuffer out, @Nullable String column, @Nullable String value, Message reason, Message remedy) {
        out.appendText(column, '\t');
        out.appendText(value, '\t');
        write(out, reason);
        write(out, remedy);
        out.bytes()[out.length() - 1] = '\n';
    }

    private static void write(WireBuffer out, Message message) {
        out.appendText(Integer.toString(message.parts().size()), '\t');
        for (Message.Part part : message.parts()) {
            if (part instanceof Message.OptionUse use) {
                out.appendText(use.option().name(), '\t');
                out.appendText(use.value(), '\t');
            } else {
                out.appendText(null, '\t');
                out.appendText(((Message.Text) part).text(), '\t');
            }
        }
    }

    static Reject read(Row row, String source) {
        Iterator<@Nullable String> values = row.texts().iterator();
        return new Reject(source, row.line(), values.next(), values.next(), readMessage(values), readMessage(values));
    }

    private static Message readMessage(Iterator<@Nullable String> values) {
        List<Message.Part> parts = new ArrayList<>();
        for (int left = Integer.parseInt(requireNonNull(values.next())); left > 0; left--) {
            String option = values.next();
            String text = values.next();
            parts.add(
                    option == null
                            ? new Message.Text(requireNonNull(text))
                            : new Message.OptionUse(Option.valueOf(option), text));
        }
        return new Message(parts);
    }
}
