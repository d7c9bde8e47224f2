package io.lading;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Text for the user, in which the options that it names are parts of their own. A program that has its own names for
 * options words it with {@link #render}; {@link #toString} spells them as the command line does.
 *
 * @param parts in reading order; texts may hold the user's data, control characters included
 */
public record Message(List<Part> parts) implements Serializable {
    /** No text. */
    public static final Message EMPTY = new Message(List.of());

    /** A piece of a message. */
    public sealed interface Part extends Serializable permits Text, OptionUse {}

    /** Text that is the same for every reader. */
    public record Text(String text) implements Part {}

    /**
     * An option that the message names.
     *
     * @param value null if only the option's name is meant
     */
    public record OptionUse(Option option, @Nullable String value) implements Part {
        private static final Pattern NEEDS_NO_QUOTES = Pattern.compile("[\\w=:,./+@%-]+");

        /** The option as it can be pasted into a shell. */
        @Override
        public String toString() {
            if (value == null) {
                return option.toString();
            }
            return option + " "
                    + (NEEDS_NO_QUOTES.matcher(value).matches() ? value : "'" + value.replace("'", "'\\''") + "'");
        }
    }

    /** Copies the list. */
    public Message {
        parts = List.copyOf(parts);
    }

    /** Joins options, messages and other values, which become text, with nothing between them. */
    public static Message of(@Nullable Object... pieces) {
        List<Part> parts = new ArrayList<>();
        for (Object piece : pieces) {
            if (piece instanceof Message message) {
                message.parts.forEach(part -> append(parts, part));
            } else if (piece instanceof Option option) {
                parts.add(new OptionUse(option, null));
            } else {
                append(parts, piece instanceof Part part ? part : new Text(String.valueOf(piece)));
            }
        }
        return new Message(parts);
    }

    /** Adjacent texts become one, so that messages which read the same are equal. */
    private static void append(List<Part> parts, Part part) {
        int last = parts.size() - 1;
        if (!(part instanceof Text added)) {
            parts.add(part);
        } else if (last >= 0 && parts.get(last) instanceof Text before) {
            parts.set(last, new Text(before.text() + added.text()));
        } else if (!added.text().isEmpty()) {
            parts.add(added);
        }
    }

    /** Whether it has no text. */
    public boolean isEmpty() {
        return parts.isEmpty();
    }

    /** The text, with each option worded by {@code spelling}. */
    public String render(Function<OptionUse, String> spelling) {
        StringBuilder text = new StringBuilder();
        for (Part part : parts) {
            text.append(part instanceof OptionUse use ? spelling.apply(use) : ((Text) part).text());
        }
        return text.toString();
    }

    /** The text, with options spelled as on the command line. */
    @Override
    public String toString() {
        return render(OptionUse::toString);
    }
}
