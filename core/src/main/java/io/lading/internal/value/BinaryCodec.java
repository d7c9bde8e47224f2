package io.lading.internal.value;

import io.lading.internal.input.CellKind;
import io.lading.internal.job.ValueSettings;
import io.lading.internal.job.ValueSettings.BinaryText;
import io.lading.internal.server.Column;
import io.lading.internal.server.ColumnType;
import java.util.Base64;
import java.util.HexFormat;

/** BINARY, VARBINARY and the BLOBs. They travel as hex, since MySQL refuses a stream that is not UTF-8. */
final class BinaryCodec extends Codec {

    private final long mostBytes;
    private final boolean fixed;

    BinaryCodec(Column column, ValueSettings settings) {
        super(column, settings, Content.TEXT);
        ColumnType type = column.type();
        mostBytes = type.isLarge() ? type.largeBytes() : type.size();
        fixed = type.name().equals("binary");
    }

    @Override
    Outcome encodeValue(CellKind kind, byte[] bytes, int from, int to, WireBuffer out) throws BadValueException {
        if (kind == CellKind.BYTES || settings.binary() == BinaryText.RAW || settings.binary() == BinaryText.TAGGED) {
            appendChecked(bytes, from, to, out);
        } else {
            byte[] decoded = decode(Bytes.trimmedAscii(bytes, from, to), settings.binary());
            appendChecked(decoded, 0, decoded.length, out);
        }
        return Outcome.EXACT;
    }

    private static byte[] decode(String text, BinaryText spelling) throws BadValueException {
        try {
            if (spelling == BinaryText.BASE64) {
                return Base64.getDecoder().decode(text.replace("\r", "").replace("\n", ""));
            }
            return HexFormat.of()
                    .parseHex(text, text.startsWith("0x") || text.startsWith("\\x") ? 2 : 0, text.length());
        } catch (IllegalArgumentException e) {
            throw new BadValueException(
                    spelling == BinaryText.BASE64
                            ? "The value is not base64."
                            : "The value is not pairs of hex digits.",
                    "Correct the value, or change --binary.");
        }
    }

    private void appendChecked(byte[] bytes, int from, int to, WireBuffer out) throws BadValueException {
        int length = to - from;
        if (length > mostBytes) {
            throw new BadValueException(
                    "The value has " + length + " bytes, but " + typeName() + " holds " + mostBytes + ".",
                    "Widen the column, or use --binary hex or --binary base64 if the text spells the bytes.");
        }
        if (fixed && length < mostBytes) {
            throw new BadValueException(
                    "The value has " + length + " bytes, which " + typeName() + " would pad with zeros.",
                    "Give all " + mostBytes + " bytes, or make the column a VARBINARY.");
        }
        out.appendHex(bytes, from, to);
    }

    /** Appends the bytes that checked hex digits, in either case, stand for. */
    static void appendUnhexed(byte[] hex, int from, int to, WireBuffer out) {
        for (int i = from; i < to; i += 2) {
            out.append((byte) (HexFormat.fromHexDigit(hex[i]) << 4 | HexFormat.fromHexDigit(hex[i + 1])));
        }
    }

    @Override
    public String storeExpression(String wireSql) {
        return "UNHEX(" + wireSql + ")";
    }

    @Override
    public String readExpression(String columnSql) {
        return "HEX(" + columnSql + ")";
    }

    @Override
    public boolean sortKey(byte[] wire, int from, int to, WireBuffer out) {
        if (fixed) {
            appendUnhexed(wire, from, to, out);
            return true;
        }
        return TextOrder.BINARY.appendKey(wire, from, to, out);
    }
}
