package io.lading.internal.value.infer;

import io.lading.Message;
import io.lading.Option;
import io.lading.internal.value.Bytes;
import io.lading.internal.value.DecimalMark;
import io.lading.internal.value.NumberText;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** A column's numbers, read under both decimal marks until the whole column has decided. */
final class NumberInference implements Serializable {
    private static final long serialVersionUID = 1L;

    private static final int MAX_PLAIN_DIGITS = 18;

    private final DecimalMark given;
    private final transient NumberText number = new NumberText();
    /** Typed numbers, and those that read the same under both marks. */
    private final NumberRequirements neutral = new NumberRequirements();

    private final NumberRequirements withPoint = new NumberRequirements();
    private final NumberRequirements withComma = new NumberRequirements();
    private long count;
    private long pointOnly;
    private long commaOnly;
    private long addresses;
    private long ambiguousPoints;
    private long ambiguousCommas;
    private boolean commasInOtherColumn;

    NumberInference(DecimalMark given) {
        this.given = given;
    }

    /** Takes the commonest kind of number in one pass, and says whether the value was of that kind. */
    boolean addPlain(byte[] bytes, int from, int to) {
        if (from == to || to - from > MAX_PLAIN_DIGITS || (bytes[from] == '0' && to - from > 1)) {
            return false;
        }
        long value = 0;
        for (int i = from; i < to; i++) {
            if (!Bytes.isDigit(bytes[i])) {
                return false;
            }
            value = value * 10 + (bytes[i] - '0');
        }
        neutral.addPlain(value, to - from);
        count++;
        return true;
    }

    /** Says whether the value is a number. */
    boolean add(byte[] bytes, int from, int to, boolean typed) {
        boolean point = number.scan(bytes, from, to, '.');
        if (point && (typed || number.isNeutral())) {
            neutral.add(number, typed);
            count++;
            return true;
        }
        point &= given != DecimalMark.COMMA;
        if (point) {
            withPoint.add(number, false);
        }
        boolean comma = !typed && given != DecimalMark.POINT && number.scan(bytes, from, to, ',');
        if (comma) {
            withComma.add(number, false);
        }
        if (point && comma) {
            ambiguousCommas += number.hasMark ? 1 : 0;
            ambiguousPoints += number.hasMark ? 0 : 1;
        } else if (comma) {
            commaOnly++;
            addresses += number.resemblesAddress() ? 1 : 0;
        } else if (point) {
            pointOnly++;
        } else {
            return false;
        }
        count++;
        return true;
    }

    void merge(NumberInference other) {
        neutral.merge(other.neutral);
        withPoint.merge(other.withPoint);
        withComma.merge(other.withComma);
        count += other.count;
        pointOnly += other.pointOnly;
        commaOnly += other.commaOnly;
        addresses += other.addresses;
        ambiguousPoints += other.ambiguousPoints;
        ambiguousCommas += other.ambiguousCommas;
    }

    /** Another column has decimal commas, so a point as in 1.500 may mark thousands here. */
    void sawCommasInOtherColumn() {
        commasInOtherColumn = true;
    }

    long count() {
        return count;
    }

    DecimalMark mark() {
        if (given != DecimalMark.NOT_INFERRED) {
            return given;
        }
        if (pointOnly > 0) {
            return commaOnly > 0 ? DecimalMark.UNDECIDED : DecimalMark.POINT;
        }
        if (commaOnly > 0) {
            return DecimalMark.COMMA;
        }
        return ambiguousCommas > 0 || (ambiguousPoints > 0 && commasInOtherColumn)
                ? DecimalMark.UNDECIDED
                : DecimalMark.PLAIN;
    }

    /** Whether the column chose a mark that some of its rows, on their own, would not. */
    boolean decided() {
        return given == DecimalMark.NOT_INFERRED
                && (mark() == DecimalMark.COMMA
                        || (mark() == DecimalMark.POINT && ambiguousCommas + ambiguousPoints > 0));
    }

    /** Whether the mark is not the one that a user would assume, and so deserves a note. */
    boolean decisionIsSurprising() {
        return decided() && (mark() == DecimalMark.COMMA || ambiguousCommas > 0);
    }

    /** Why no number type suits them, or null. */
    @Nullable
    Message whyStaysText() {
        if (mark() == DecimalMark.UNDECIDED) {
            if (pointOnly > 0) {
                return Message.of("it mixes decimal points and decimal commas");
            }
            return Message.of(
                    (ambiguousCommas > 0 ? "a comma as in 1,234" : "beside decimal commas, a point as in 1.234")
                            + " can mark thousands or decimals; ",
                    Option.DECIMAL_MARK,
                    " settles it");
        }
        if (given == DecimalMark.NOT_INFERRED && addresses > 0 && addresses == count) {
            return Message.of("its values may be IP addresses; ", Option.DECIMAL_MARK.with(","), " makes them numbers");
        }
        return requirements().whyStaysText();
    }

    String type(boolean roomy) {
        return requirements().type(roomy);
    }

    boolean fits(int integerDigits, int scale) {
        return requirements().fits(integerDigits, scale);
    }

    private NumberRequirements requirements() {
        NumberRequirements all = new NumberRequirements();
        all.merge(neutral);
        all.merge(mark() == DecimalMark.COMMA ? withComma : withPoint);
        return all;
    }
}
