package io.lading.internal.stream.event;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/** What Debezium sends for a large value that an update left as it was, in each form that it takes. */
final class UnavailableValuePlaceholder {
    /** Enough for PostgreSQL's greatest declared scale, of 1,000 places. */
    private static final int MAX_DECIMAL_BYTES = 512;

    private final String text;
    private final byte[] bytes;
    private final String[] spellings;
    private final String uuid;

    UnavailableValuePlaceholder(String text) {
        this.text = text;
        bytes = text.getBytes(UTF_8);
        spellings = Stream.of(
                        text,
                        Base64.getEncoder().encodeToString(bytes),
                        Base64.getUrlEncoder().encodeToString(bytes),
                        HexFormat.of().formatHex(bytes),
                        "{" + MessageValue.quoted(text) + ":" + MessageValue.quoted(text) + "}")
                .distinct()
                .toArray(String[]::new);
        uuid = UUID.nameUUIDFromBytes(bytes).toString();
    }

    boolean matches(MessageValue value) throws BadMessageException {
        return switch (value.form()) {
            case NULL, BOOLEAN, NUMBER -> false;
            case STRING -> isPlaceholderText(value);
            case BYTES -> Arrays.equals(bytes, value.bytes());
            case OBJECT -> value.parts().size() == 1 && value.get(text).isText(text);
            case ARRAY -> matches(value.parts());
        };
    }

    private boolean isPlaceholderText(MessageValue value) throws BadMessageException {
        for (String spelling : spellings) {
            if (value.isText(spelling)) {
                return true;
            }
        }
        return false;
    }

    private boolean matches(List<MessageValue> elements) throws BadMessageException {
        if (elements.size() == 1) {
            MessageValue only = elements.get(0);
            return only.isText(uuid) || (only.parts().isEmpty() && matches(only));
        }
        if (elements.size() != bytes.length) {
            return false;
        }
        for (int index = 0; index < bytes.length; index++) {
            if (!counts(elements.get(index), bytes[index])) {
                return false;
            }
        }
        return true;
    }

    /** An array of numbers has an element for each byte: an integer, a float, or a decimal's digits at any scale. */
    private static boolean counts(MessageValue element, byte wanted) throws BadMessageException {
        if (element.form() == MessageValue.Form.NUMBER) {
            return Double.parseDouble(element.text()) == wanted;
        }
        byte[] unscaled;
        try {
            unscaled = (element.isObject() ? element.get("value") : element).bytes();
        } catch (BadMessageException noDecimal) {
            return false;
        }
        return unscaled.length > 0
                && unscaled.length <= MAX_DECIMAL_BYTES
                && leadingDigits(new BigInteger(unscaled)).equals(leadingDigits(BigInteger.valueOf(wanted)));
    }

    private static BigInteger leadingDigits(BigInteger number) {
        return new BigDecimal(number).stripTrailingZeros().unscaledValue();
    }
}
