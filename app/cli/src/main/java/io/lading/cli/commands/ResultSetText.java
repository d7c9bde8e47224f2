package io.lading.cli.commands;

import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.sql.Types;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a result's values as text that loses nothing. */
final class ResultSetText {
    private static final HexFormat HEX = HexFormat.of().withUpperCase();
    private static final int MAX_PLAIN_EXPONENT = 15;

    private interface Reader {
        @Nullable
        String read() throws SQLException;
    }

    private final List<String> names = new ArrayList<>();
    private final List<Reader> readers = new ArrayList<>();

    ResultSetText(ResultSet result) throws SQLException {
        ResultSetMetaData columns = result.getMetaData();
        for (int column = 1; column <= columns.getColumnCount(); column++) {
            names.add(columns.getColumnLabel(column));
            readers.add(reader(result, columns, column));
        }
    }

    List<String> names() {
        return names;
    }

    /** The current row. */
    List<@Nullable String> row() throws SQLException {
        List<@Nullable String> row = new ArrayList<>(readers.size());
        for (Reader reader : readers) {
            row.add(reader.read());
        }
        return row;
    }

    private static Reader reader(ResultSet result, ResultSetMetaData columns, int column) throws SQLException {
        int type = columns.getColumnTypeName(column).equals("BIT") ? Types.BINARY : columns.getColumnType(column);
        return switch (type) {
            case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB -> () -> hex(result.getBytes(column));
            case Types.TIMESTAMP -> {
                int digits = Math.min(columns.getScale(column), 6);
                DateTimeFormatter format = DateTimeFormatter.ofPattern(
                        "uuuu-MM-dd HH:mm:ss" + (digits == 0 ? "" : "." + "S".repeat(digits)), Locale.ROOT);
                yield () -> dateTime(result, column, format);
            }
            case Types.DATE -> () -> date(result, column);
            case Types.REAL, Types.DOUBLE -> () -> floatingPoint(result.getString(column));
            default -> () -> result.getString(column);
        };
    }

    private static @Nullable String hex(byte @Nullable [] bytes) {
        return bytes == null ? null : "0x" + HEX.formatHex(bytes);
    }

    /** Spells Java's 1.6777216E7, which a prepared statement's result gives, as the servers do. */
    private static @Nullable String floatingPoint(@Nullable String text) {
        if (text == null || !text.contains("E")) {
            return text;
        }
        BigDecimal number = new BigDecimal(text).stripTrailingZeros();
        boolean isShort = Math.abs(number.precision() - number.scale()) <= MAX_PLAIN_EXPONENT;
        return isShort ? number.toPlainString() : text.replace(".0E", "E").replace('E', 'e');
    }

    /** In a prepared statement's result, the driver gives up a date such as 2023-00-10 only in its complaint. */
    private static @Nullable String date(ResultSet result, int column) throws SQLException {
        try {
            return result.getString(column);
        } catch (SQLDataException zeroInDate) {
            Matcher date = Pattern.compile("\\d{4}-\\d{2}-\\d{2}").matcher(String.valueOf(zeroInDate.getMessage()));
            if (!date.find()) {
                throw zeroInDate;
            }
            return date.group();
        }
    }

    /** The driver's own text goes through the JVM's zone, which moves a time that the zone skips. */
    private static @Nullable String dateTime(ResultSet result, int column, DateTimeFormatter format)
            throws SQLException {
        try {
            LocalDateTime time = result.getObject(column, LocalDateTime.class);
            return time == null ? result.getString(column) : format.format(time);
        } catch (SQLDataException | DateTimeException zeroInDate) {
            return result.getString(column);
        }
    }
}
