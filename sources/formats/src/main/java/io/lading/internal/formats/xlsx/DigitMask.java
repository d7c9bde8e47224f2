package io.lading.internal.formats.xlsx;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A number format that makes a whole number a code, by padding it with zeros: {@code 00000}, {@code 000\-00\-0000} or
 * {@code [<=99999]00000;00000\-0000}. The zeros are only in the format, so such a cell is read as Excel displays it.
 */
final class DigitMask {
    private static final Pattern TOKEN = Pattern.compile("(?s)\"(?<quoted>[^\"]*)\"|\\\\(?<escaped>.)|[_*]."
            + "|\\[(?<operator><=|>=|<>|[<>=])(?<bound>-?\\d{1,30}(?:\\.\\d{1,30})?)]|\\[[^]]*]|(?<plain>.)");

    /** Stand for the placeholders 0 and # among a mask's literal text. XML can hold neither. */
    private static final char PADDED = 0;

    private static final char OPTIONAL = 1;

    /** An amount whose thousands are set apart by hand, as in {@code 0\ 000}. */
    private static final Pattern THOUSANDS =
            Pattern.compile("[^\\x00\\x01]*[\\x01\\h.,']*\\x00?([\\h.,']\\x00{3})+[^\\x00\\x01]*");

    private static final int MAX_SECTIONS = 3;

    private final List<Section> sections;

    /**
     * @param operator empty if the section has no condition
     * @param mask null if it formats a quantity
     */
    private record Section(
            String operator, BigDecimal bound, @Nullable String mask) {
        boolean takes(BigDecimal number) {
            int order = number.compareTo(bound);
            return operator.isEmpty() || operator.contains(order < 0 ? "<" : order > 0 ? ">" : "=");
        }
    }

    private DigitMask(List<Section> sections) {
        this.sections = sections;
    }

    /** Null for a format that pads nothing. */
    static @Nullable DigitMask of(String format) {
        List<Section> sections = new ArrayList<>();
        Matcher token = TOKEN.matcher(format);
        // After a section with no condition come those for negative numbers, zero and text.
        do {
            sections.add(readSection(token));
        } while (!sections.get(sections.size() - 1).operator.isEmpty() && sections.size() < MAX_SECTIONS);
        boolean pads = sections.stream().anyMatch(section -> section.mask != null && pads(section.mask));
        return pads ? new DigitMask(sections) : null;
    }

    private static Section readSection(Matcher token) {
        StringBuilder mask = new StringBuilder();
        String operator = "";
        BigDecimal bound = BigDecimal.ZERO;
        boolean isQuantity = false;
        while (token.find() && !";".equals(token.group("plain"))) {
            String plain = token.group("plain");
            if (token.group("operator") != null) {
                operator = token.group("operator");
                bound = new BigDecimal(token.group("bound"));
            } else if (plain != null) {
                isQuantity |= ".,%?Ee@".contains(plain);
                mask.append(plain.replace('0', PADDED).replace('#', OPTIONAL));
            } else if (token.group("quoted") != null || token.group("escaped") != null) {
                mask.append(token.group(token.group("quoted") != null ? "quoted" : "escaped"));
            }
        }
        boolean hasDigits = mask.chars().anyMatch(character -> character <= OPTIONAL);
        return new Section(operator, bound, isQuantity || !hasDigits ? null : mask.toString());
    }

    private static boolean pads(String mask) {
        return mask.chars().filter(character -> character == PADDED).count() > 1
                && !THOUSANDS.matcher(mask).matches();
    }

    /** The text for a whole number that is not negative, or null if the format displays it as a quantity. */
    @Nullable
    String apply(BigDecimal number, String digits) {
        for (Section section : sections) {
            if (section.takes(number)) {
                return section.mask == null ? null : fill(section.mask, digits);
            }
        }
        return null;
    }

    /** Digits fill the placeholders from the right, and the first placeholder takes all that remain. */
    private static String fill(String mask, String digits) {
        int first = 0;
        while (mask.charAt(first) > OPTIONAL) {
            first++;
        }
        StringBuilder text = new StringBuilder();
        int left = digits.length();
        for (int at = mask.length() - 1; at >= 0; at--) {
            char character = mask.charAt(at);
            if (character > OPTIONAL) {
                text.insert(0, character);
            } else if (left > 0) {
                int from = at == first ? 0 : left - 1;
                text.insert(0, digits, from, left);
                left = from;
            } else if (character == PADDED) {
                text.insert(0, '0');
            }
        }
        return text.toString();
    }
}
