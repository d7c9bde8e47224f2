package io.lading.internal.value.convert;

import io.lading.internal.value.BadValueException;
import io.lading.internal.value.Bytes;
import io.lading.internal.value.WireBuffer;
import io.lading.spi.CellKind;
import java.time.Instant;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The step {@code extended-json}: the plain value inside one of MongoDB's wrappers, such as <code>{"$oid":"…"}</code>. */
public final class ExtendedJson {
    private static final String QUOTED = "\"([^\"\\\\]*+)\"";
    private static final Pattern NUMBER = wrapper("\\$number(?:Int|Long|Double|Decimal)", QUOTED);
    private static final Pattern ID = wrapper("\\$(?:oid|uuid)", "\"([\\p{XDigit}-]{24,36})\"");
    private static final Pattern DATE = wrapper("\\$date", QUOTED);
    private static final Pattern MILLISECONDS =
            wrapper("\\$date", "(?:\\{\\s*\"\\$numberLong\"\\s*:\\s*\")?(-?\\d{1,15})(?:\"\\s*})?");
    private static final Pattern BINARY =
            wrapper("\\$binary", "\\{\\s*\"base64\"\\s*:\\s*" + QUOTED + "\\s*,\\s*\"subType\"\\s*:\\s*\"\\w+\"\\s*}");

    private ExtendedJson() {}

    private static Pattern wrapper(String name, String value) {
        return Pattern.compile("\\{\\s*\"" + name + "\"\\s*:\\s*" + value + "\\s*}");
    }

    public static boolean isWrapper(byte[] bytes, int from, int to) {
        if (from == to || bytes[from] != '{') {
            return false;
        }
        String text = Bytes.ascii(bytes, from, to);
        return Stream.of(NUMBER, ID, DATE, MILLISECONDS, BINARY)
                .anyMatch(wrapper -> wrapper.matcher(text).matches());
    }

    /** A binary column gets an id's bytes, and any other its digits. */
    static ConversionStep step(boolean toBinary) {
        return cell -> {
            if (cell.from < cell.to && cell.bytes[cell.from] == '{' && cell.kind != CellKind.BYTES) {
                unwrap(cell, toBinary);
            }
        };
    }

    private static void unwrap(ConvertedCell cell, boolean toBinary) throws BadValueException {
        String text = cell.text();
        Matcher inner = NUMBER.matcher(text);
        if (inner.matches()) {
            cell.hold(CellKind.NUMBER, ConvertedCell.padded(inner.group(1)));
        } else if (inner.usePattern(DATE).matches()) {
            cell.hold(CellKind.TEMPORAL, ConvertedCell.padded(inner.group(1)));
        } else if (inner.usePattern(MILLISECONDS).matches()) {
            cell.hold(
                    CellKind.TEMPORAL,
                    ConvertedCell.padded(
                            Instant.ofEpochMilli(Long.parseLong(inner.group(1))).toString()));
        } else if (inner.usePattern(BINARY).matches()) {
            cell.hold(CellKind.STRING, ConvertedCell.padded(inner.group(1)));
            TextSteps.base64(cell);
        } else if (inner.usePattern(ID).matches()) {
            String digits = inner.group(1).replace("-", "");
            if (toBinary && digits.length() % 2 == 0) {
                WireBuffer out = cell.emptyBuffer();
                out.append(HexFormat.of().parseHex(digits));
                cell.hold(CellKind.BYTES, out);
            } else {
                cell.hold(CellKind.STRING, ConvertedCell.padded(inner.group(1)));
            }
        }
    }
}
