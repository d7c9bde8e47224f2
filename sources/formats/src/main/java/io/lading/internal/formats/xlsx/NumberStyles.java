package io.lading.internal.formats.xlsx;

import io.lading.spi.CellKind;
import io.lading.spi.DateTimeText;
import io.lading.spi.ValueBuffer;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.apache.poi.ss.usermodel.BuiltinFormats;
import org.jspecify.annotations.Nullable;

/** What a workbook's numbers mean. Dates and times are counts of days, which only a cell's style sets apart. */
final class NumberStyles {
    private enum Display {
        NUMBER,
        DATE,
        DATE_AND_TIME,
        TIME,
        DURATION
    }

    private record NumberStyle(Display display, @Nullable DigitMask mask) {}

    private static final NumberStyle GENERAL = new NumberStyle(Display.NUMBER, null);
    private static final MathContext EXCEL_DIGITS = new MathContext(15);
    private static final int MAX_PLAIN_PLACES = 100;
    private static final int MAX_NUMBER_CHARACTERS = 1100;
    private static final Pattern LITERALS =
            Pattern.compile("\"[^\"]*\"|[\\\\_*].|\\[(?!(h+|m+|s+)\\])[^\\]]*\\]|general|am/pm|a/p");
    private static final long MILLIS_IN_DAY = DateTimeText.SECONDS_IN_DAY * 1000L;
    private static final long DAY_ZERO = LocalDate.of(1899, 12, 30).toEpochDay();
    private static final long DAY_ZERO_OF_1904 = LocalDate.of(1904, 1, 1).toEpochDay();
    /** Excel counts a 29 February 1900 that never was. */
    private static final int FALSE_LEAP_DAY = 60;

    private static final int DAYS_TO_YEAR_10000 = 2_958_466;
    /** Past the days that TIME holds, a number that shows only its time of day has a date. */
    private static final int MAX_DAYS_OF_A_TIME = 35;

    private final boolean from1904;
    private final List<NumberStyle> styles = new ArrayList<>();
    private final ValueBuffer buffer = new ValueBuffer();

    NumberStyles(boolean from1904) {
        this.from1904 = from1904;
    }

    void read(XmlCursor xml) throws IOException {
        Map<Integer, NumberStyle> byFormat = new HashMap<>();
        while (xml.nextElement()) {
            boolean formats = xml.is("numFmts");
            int outer = xml.depth();
            for (boolean wanted = formats || xml.is("cellXfs"); wanted && xml.nextWithin(outer); ) {
                String id = xml.attribute("numFmtId");
                if (formats && xml.is("numFmt")) {
                    byFormat.put(Integer.parseInt(id), styleOf(xml.attribute("formatCode")));
                } else if (xml.is("xf")) {
                    styles.add(
                            id.isEmpty()
                                    ? GENERAL
                                    : byFormat.computeIfAbsent(Integer.parseInt(id), NumberStyles::builtIn));
                }
            }
        }
    }

    /** East Asian and Thai versions of Excel have dates and times of their own, which POI does not list. */
    private static NumberStyle builtIn(int id) {
        if (id == 32 || id == 33 || id == 75 || id == 76 || id == 78 || id == 80) {
            return new NumberStyle(Display.TIME, null);
        } else if (id == 79) {
            return new NumberStyle(Display.DURATION, null);
        } else if ((id >= 27 && id <= 36) || (id >= 50 && id <= 58) || (id >= 71 && id <= 81)) {
            return new NumberStyle(Display.DATE, null);
        }
        return styleOf(Objects.toString(BuiltinFormats.getBuiltinFormat(id), ""));
    }

    private static NumberStyle styleOf(String format) {
        String codes =
                LITERALS.matcher(format.toLowerCase(Locale.ROOT)).replaceAll("").split(";", -1)[0];
        boolean time = codes.contains("h") || codes.contains("s");
        boolean date = codes.contains("y") || codes.contains("d") || (codes.contains("m") && !time);
        // Beside digits, a letter is a unit that its writer did not quote.
        if (!(date || time) || codes.replaceAll("[.,]0+", "").matches(".*[0#?].*")) {
            return new NumberStyle(Display.NUMBER, DigitMask.of(format));
        } else if (codes.contains("[")) {
            return new NumberStyle(Display.DURATION, null);
        }
        return new NumberStyle(date && time ? Display.DATE_AND_TIME : date ? Display.DATE : Display.TIME, null);
    }

    SheetCell cell(int column, int styleIndex, String stored) {
        NumberStyle style = styleIndex < styles.size() ? styles.get(styleIndex) : GENERAL;
        if (stored.length() > MAX_NUMBER_CHARACTERS) {
            return new SheetCell(column, CellKind.STRING, stored);
        }
        BigDecimal number;
        try {
            number = new BigDecimal(stored);
        } catch (NumberFormatException e) {
            return new SheetCell(column, CellKind.STRING, stored);
        }
        if (style.display != Display.NUMBER && Math.abs(number.doubleValue()) < DAYS_TO_YEAR_10000) {
            return new SheetCell(column, CellKind.TEMPORAL, dateTime(number.doubleValue(), style.display));
        }
        // Other programs write long ids in full; only a fraction or an exponent shows a double's noise.
        BigDecimal rounded =
                number.scale() == 0 ? number : number.round(EXCEL_DIGITS).stripTrailingZeros();
        String digits = Math.abs(rounded.scale()) < MAX_PLAIN_PLACES ? rounded.toPlainString() : rounded.toString();
        String code = style.mask != null && digits.matches("\\d+") ? style.mask.apply(rounded, digits) : null;
        return code == null
                ? new SheetCell(column, CellKind.NUMBER, digits)
                : new SheetCell(column, CellKind.STRING, code);
    }

    /** To the millisecond, which is the finest that Excel shows. */
    private String dateTime(double days, Display display) {
        long millis = Math.round(days * MILLIS_IN_DAY);
        long day = Math.floorDiv(millis, MILLIS_IN_DAY);
        long millisOfDay = millis - day * MILLIS_IN_DAY;
        buffer.setLength(0);
        if (display == Display.DURATION
                || (display == Display.TIME && Math.abs(days) < MAX_DAYS_OF_A_TIME)
                || (day == 0 && !from1904)) {
            DateTimeText.time(millis, DateTimeText.Unit.MILLIS, buffer);
            return buffer.text(0, buffer.length());
        }
        if (!from1904 && day == FALSE_LEAP_DAY) {
            buffer.write("1900-02-29");
        } else {
            long zero = from1904 ? DAY_ZERO_OF_1904 : day > 0 && day < FALSE_LEAP_DAY ? DAY_ZERO + 1 : DAY_ZERO;
            DateTimeText.GREGORIAN.date(zero + day, buffer);
        }
        if (display != Display.DATE || millisOfDay != 0) {
            buffer.write('T');
            DateTimeText.time(millisOfDay, DateTimeText.Unit.MILLIS, buffer);
        }
        return buffer.text(0, buffer.length());
    }
}
