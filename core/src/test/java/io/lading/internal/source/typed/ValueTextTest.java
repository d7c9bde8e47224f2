package io.lading.internal.source.typed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.lading.spi.DateTimeText;
import io.lading.spi.ScalarText;
import io.lading.spi.ValueBuffer;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.text.SimpleDateFormat;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.Date;
import java.util.Locale;
import java.util.Random;
import java.util.TimeZone;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** The digits that are written by hand, against the JDK's. */
class ValueTextTest {
    private static final int ROUNDS = 20_000;

    private final Random random = new Random(1);

    private static String spelled(Consumer<ValueBuffer> spelling) {
        ValueBuffer out = new ValueBuffer();
        out.write("700");
        spelling.accept(out);
        assertEquals("700", out.text(0, 3));
        return out.text(3, out.length());
    }

    private long anyLong() {
        return random.nextLong() >> random.nextInt(Long.SIZE);
    }

    @Test
    void datesInAndAroundTheServersCalendar() {
        for (long day = -720_000; day < 2_934_000; day += day > -30_000 && day < 60_000 ? 1 : 17) {
            long epochDay = day;
            assertEquals(
                    LocalDate.ofEpochDay(day).toString(), spelled(out -> DateTimeText.GREGORIAN.date(epochDay, out)));
        }
    }

    @Test
    void hybridDatesAreJulianBeforeOctober1582() {
        SimpleDateFormat hybrid = new SimpleDateFormat("yyyy-MM-dd", Locale.ROOT);
        hybrid.setTimeZone(TimeZone.getTimeZone("UTC"));
        for (long day = -719_164; day < -140_000; day += day > -180_000 ? 1 : 17) {
            long epochDay = day;
            assertEquals(
                    hybrid.format(new Date(day * 86_400_000)), spelled(out -> DateTimeText.HYBRID.date(epochDay, out)));
        }
    }

    @Test
    void timestampsOfAnySize() {
        for (int i = 0; i < ROUNDS; i++) {
            long micros = anyLong();
            assertEquals(
                    Instant.EPOCH.plus(micros, ChronoUnit.MICROS),
                    Instant.parse(spelled(
                            out -> DateTimeText.GREGORIAN.timestamp(micros, DateTimeText.Unit.MICROS, true, out))));
        }
    }

    @Test
    void decimalsOfAnyWidthAndScale() {
        for (int i = 0; i < ROUNDS; i++) {
            BigInteger unscaled = BigInteger.valueOf(anyLong()).shiftLeft(i % 3 == 0 ? random.nextInt(70) : 0);
            int scale = random.nextInt(25);
            int padding = random.nextInt(10);
            assertEquals(new BigDecimal(unscaled, scale).toPlainString(), spelled(out -> {
                for (int pad = 0; pad < padding; pad++) {
                    out.write(unscaled.signum() < 0 ? 0xFF : 0);
                }
                out.write(unscaled.toByteArray());
                ScalarText.decimalFromBytes(3, scale, out);
            }));
        }
    }

    @Test
    void doublesReadBackTheSame() {
        for (int i = 0; i < ROUNDS; i++) {
            double value = i % 2 == 0 ? Double.longBitsToDouble(random.nextLong()) : anyLong() / Math.pow(10, i % 9);
            assertEquals(value, Double.parseDouble(spelled(out -> ScalarText.float64(value, out))));
        }
        assertThat(spelled(out -> ScalarText.float64(100, out))).isEqualTo("100.0");
        assertThat(spelled(out -> ScalarText.float64(-0.05, out))).isEqualTo("-0.05");
    }
}
