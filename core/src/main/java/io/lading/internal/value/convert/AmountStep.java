package io.lading.internal.value.convert;

import static java.util.stream.Collectors.joining;

import io.lading.internal.value.NumberText;
import io.lading.spi.CellKind;
import java.util.Currency;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The step {@code amount}: takes a unit off a number, and puts the sign in front. Other cells pass. */
public final class AmountStep implements ConversionStep {
    /** Currencies and the percent sign. A word such as {@code k} or {@code CR} would change the number. */
    private static final Pattern UNIT =
            Pattern.compile("[A-Z]{0,2}\\p{Sc}|%|[A-Z]{3}|kr\\.?|z\\u0142|K\\u010D|Ft|Fr\\.|\\u5186|\\u5143");

    private static final String NUMBER = "([\\d.,](?:[\\d.,'\\u2019\\h]*\\d)?)";
    private static final String MINUS = "[-\\u2212]";

    private final Pattern positive;
    private final Pattern negative;

    /** The unit may be empty. */
    AmountStep(String unit) {
        String optionalUnit = "\\h*+(?:" + Pattern.quote(unit) + ")?\\h*+";
        String sign = "(?:\\+)?";
        positive = Pattern.compile(sign + optionalUnit + sign + NUMBER + optionalUnit + sign);
        negative = Pattern.compile(String.join(
                "|",
                MINUS + optionalUnit + NUMBER + optionalUnit,
                optionalUnit + MINUS + "\\h*" + NUMBER,
                optionalUnit + NUMBER + optionalUnit + MINUS + optionalUnit,
                optionalUnit + "\\(" + optionalUnit + NUMBER + optionalUnit + "\\)" + optionalUnit));
    }

    /** The unit under which this step makes a number of the text: empty if it has only a sign to move; else null. */
    public static @Nullable String unitOf(String text) {
        Matcher found = UNIT.matcher(text);
        String unit = found.find() ? found.group() : "";
        if (text.chars().noneMatch(Character::isDigit) || (unit.matches("[A-Z]{3}") && !isCurrencyCode(unit))) {
            return null;
        }
        String plain = new AmountStep(unit).plain(text);
        byte[] bytes = ConvertedCell.padded(plain == null ? "" : plain);
        int length = bytes.length - Long.BYTES;
        return new NumberText().scan(bytes, 0, length, '.') || new NumberText().scan(bytes, 0, length, ',')
                ? unit
                : null;
    }

    private static boolean isCurrencyCode(String code) {
        return Currency.getAvailableCurrencies().stream()
                .anyMatch(currency -> currency.getCurrencyCode().equals(code));
    }

    @Override
    public void apply(ConvertedCell cell) {
        String plain = cell.isText() && cell.to - cell.from <= NumberText.MAX_BYTES ? plain(cell.text()) : null;
        if (plain != null) {
            cell.hold(CellKind.QUOTED, ConvertedCell.padded(plain));
        }
    }

    private @Nullable String plain(String text) {
        Matcher unsigned = positive.matcher(text);
        if (unsigned.matches()) {
            return unsigned.group(1);
        }
        Matcher signed = negative.matcher(text);
        return signed.matches()
                ? IntStream.rangeClosed(1, signed.groupCount())
                        .mapToObj(signed::group)
                        .filter(Objects::nonNull)
                        .collect(joining("", "-", ""))
                : null;
    }
}
