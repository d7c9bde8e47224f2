package io.lading.internal.value;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;

/** The parts of a number in any spelling, under a given decimal mark. Scanning allocates nothing. */
public final class NumberText {
    /** The exact decimal form of any double is shorter. */
    public static final int MAX_BYTES = 1100;

    private static final int EXPONENT_CEILING = 100_000;
    private static final int DIGITS_EVERY_DOUBLE_KEEPS = 15;
    private static final int DIGITS_THAT_NAME_A_DOUBLE = 17;
    private static final int SAFE_DOUBLE_MAGNITUDE = 300;
    private static final int LARGEST_EXACT_POWER = 22;
    private static final int DIGITS_OF_A_CUT_NUMBER = 5;
    private static final int SPREADSHEET_CUTS_AT = 12;

    public boolean negative;
    public boolean plus;
    public boolean leadingZero;
    public boolean hasMark;
    public boolean hasExponent;
    public boolean signedExponent;
    /** The first byte of the thousands separator, or 0. */
    byte separator;

    private byte[] bytes = {};
    private int start;
    private int next;
    private int end;
    private int digitsEnd;
    private int digits;
    private int integerDigits;
    private int firstNonZero;
    private int lastNonZero;
    private int exponent;

    /** Whether a byte range without outer spaces is a number. */
    public boolean scan(byte[] source, int from, int to, char mark) {
        if (from == to || to - from > MAX_BYTES) {
            return false;
        }
        bytes = source;
        next = from;
        end = to;
        readSign();
        start = next;
        digits = 0;
        firstNonZero = -1;
        separator = 0;
        int firstGroup = readDigits();
        leadingZero = firstGroup > 1 && bytes[start] == '0';
        if (firstGroup >= 1 && firstGroup <= 3 && bytes[start] != '0' && !readGroups(mark)) {
            return false;
        }
        integerDigits = digits;
        hasMark = next < end && bytes[next] == mark;
        if (hasMark) {
            next++;
            readDigits();
        }
        digitsEnd = next;
        return digits > 0 && readExponent() && next == end;
    }

    private void readSign() {
        plus = bytes[next] == '+';
        negative = bytes[next] == '-';
        if (plus || negative) {
            next++;
        } else if (isAt(0xE2, 0x88, 0x92)) { // the typographic minus
            negative = true;
            next += 3;
        }
    }

    private int readDigits() {
        int from = next;
        for (; next < end && Bytes.isDigit(bytes[next]); next++, digits++) {
            if (bytes[next] != '0') {
                firstNonZero = firstNonZero < 0 ? digits : firstNonZero;
                lastNonZero = digits;
            }
        }
        return next - from;
    }

    private boolean readGroups(char mark) {
        for (int width = separatorWidth(mark); width > 0; width = separatorWidth(mark)) {
            if (separator != 0 && separator != bytes[next]) {
                return false;
            }
            separator = bytes[next];
            next += width;
            if (readDigits() != 3) {
                return false;
            }
        }
        return true;
    }

    private int separatorWidth(char mark) {
        if (next == end || bytes[next] == mark) {
            return 0;
        }
        byte b = bytes[next];
        if (b == ',' || b == '.' || b == ' ' || b == '\'') {
            return 1;
        }
        if (next + 1 < end && Bytes.isNoBreakSpace(bytes, next)) {
            return 2;
        }
        // The narrow no-break space, the thin space and the curly apostrophe.
        return isAt(0xE2, 0x80, 0xAF) || isAt(0xE2, 0x80, 0x89) || isAt(0xE2, 0x80, 0x99) ? 3 : 0;
    }

    private boolean isAt(int first, int second, int third) {
        return next + 2 < end
                && bytes[next] == (byte) first
                && bytes[next + 1] == (byte) second
                && bytes[next + 2] == (byte) third;
    }

    private boolean readExponent() {
        exponent = 0;
        signedExponent = false;
        hasExponent = next < end && (bytes[next] | 0x20) == 'e';
        if (!hasExponent) {
            return true;
        }
        next++;
        boolean down = next < end && bytes[next] == '-';
        signedExponent = down || (next < end && bytes[next] == '+');
        next += signedExponent ? 1 : 0;
        int from = next;
        while (next < end && Bytes.isDigit(bytes[next])) {
            exponent = Math.min(exponent * 10 + bytes[next++] - '0', EXPONENT_CEILING);
        }
        exponent = down ? -exponent : exponent;
        return next > from && separator == 0;
    }

    /** Whether it has neither point nor comma, and so reads the same under both marks. */
    public boolean isNeutral() {
        return !hasMark && separator != ',' && separator != '.';
    }

    /**
     * Whether it is a whole number that was cut to a few digits and an exponent: by a spreadsheet, as 1.23457E+15 or
     * 1.23E+08, or by printf's %g. Exact short forms, such as R's 1e+05 and Java's 1.5E10, look otherwise.
     */
    public boolean hasLostDigits() {
        if (!signedExponent || isZero() || exponent <= digits - integerDigits) {
            return false;
        }
        boolean spreadsheet = bytes[digitsEnd] == 'E' && end - digitsEnd == "E+00".length();
        return digits >= DIGITS_OF_A_CUT_NUMBER || (spreadsheet && (hasMark || magnitude() >= SPREADSHEET_CUTS_AT));
    }

    /** Whether it looks like 192.168.100.200. */
    public boolean resemblesAddress() {
        return separator == '.' && !hasMark && (digits + 2) / 3 == 4;
    }

    public boolean isZero() {
        return firstNonZero < 0;
    }

    /** The digits before the point, without leading zeros: 3 for 120.5, and -2 for 0.005. */
    public int magnitude() {
        return isZero() ? 0 : integerDigits - firstNonZero + exponent;
    }

    /** The decimal places as written: 2 for 1.50. */
    public int writtenScale() {
        return Math.max(0, digits - integerDigits - exponent);
    }

    /** The decimal places that are not trailing zeros: 1 for 1.50. */
    public int neededScale() {
        return isZero() ? 0 : Math.max(0, lastNonZero + 1 - integerDigits - exponent);
    }

    /** The value; an exponent past any type's range is lessened, and stays past it. */
    public BigDecimal value() {
        if (isZero()) {
            return BigDecimal.ZERO;
        }
        char[] plain = new char[digits];
        int count = 0;
        for (int i = start; i < digitsEnd; i++) {
            if (Bytes.isDigit(bytes[i])) {
                plain[count++] = (char) bytes[i];
            }
        }
        BigDecimal size = new BigDecimal(plain).scaleByPowerOfTen(exponent + integerDigits - digits);
        return negative ? size.negate() : size;
    }

    /** Whether the nearest double gives every digit back. */
    public boolean survivesDouble() {
        int significant = isZero() ? 0 : lastNonZero - firstNonZero + 1;
        if (significant <= DIGITS_EVERY_DOUBLE_KEEPS && Math.abs(magnitude()) < SAFE_DOUBLE_MAGNITUDE) {
            return true;
        }
        if (significant > DIGITS_THAT_NAME_A_DOUBLE) {
            return false;
        }
        if (isCloseToDouble(significant)) {
            return true;
        }
        BigDecimal value = value();
        double nearest = Double.parseDouble(value.toString());
        MathContext sameDigits = new MathContext(significant, RoundingMode.HALF_EVEN);
        return Double.isFinite(nearest) && new BigDecimal(nearest, sameDigits).compareTo(value) == 0;
    }

    /**
     * Proves without allocation that a double lies within half a unit of the last digit. Programs print floating-point
     * columns with 16 or 17 digits, so type inference asks this of every value in them.
     */
    private boolean isCloseToDouble(int significant) {
        int places = significant - magnitude();
        if (places < 0 || places > LARGEST_EXACT_POWER) {
            return false;
        }
        long whole = 0;
        int seen = 0;
        for (int i = start; seen <= lastNonZero; i++) {
            if (Bytes.isDigit(bytes[i])) {
                whole = whole * 10 + (bytes[i] - '0');
                seen++;
            }
        }
        double power = Math.pow(10, places);
        double candidate = Math.nextDown((double) whole / power);
        for (int step = 0; step < 3; step++, candidate = Math.nextUp(candidate)) {
            double product = candidate * power;
            long integer = (long) product;
            double gap =
                    (double) (whole - integer) - (product - (double) integer) - Math.fma(candidate, power, -product);
            if (Math.abs(gap) < 0.499) {
                return true;
            }
        }
        return false;
    }
}
