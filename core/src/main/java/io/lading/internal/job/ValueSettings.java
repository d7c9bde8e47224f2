package io.lading.internal.job;

import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneRules;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a field's text means.
 *
 * @param nullMarkers the texts that mean NULL; null keeps the default markers
 * @param givenZone that of {@code --time-zone}; null if it was not given
 * @param round whether digits that a column cannot keep are rounded away, and counted, instead of refused
 * @param conversions the steps of {@code --convert}, in order, by column
 * @param unwrapsFormulas whether {@code ="00123"} means {@code 00123}, as in a file that was written for spreadsheets
 */
public record ValueSettings(
        @Nullable List<String> nullMarkers,
        ColumnFormats formats,
        @Nullable ZoneId givenZone,
        BinaryText binary,
        boolean round,
        Map<String, List<String>> conversions,
        boolean unwrapsFormulas) {
    /** The key of a setting that names no column. */
    public static final String EVERY_COLUMN = "";

    public static final ValueSettings DEFAULTS =
            new ValueSettings(null, new ColumnFormats(Map.of(), Map.of()), null, BinaryText.RAW, false, Map.of(), true);

    /**
     * How dates and numbers are written, by column or under {@link #EVERY_COLUMN}.
     *
     * @param dateFormats {@link java.time.format.DateTimeFormatter} patterns
     * @param decimalMarks {@code .} or {@code ,}
     */
    public record ColumnFormats(Map<String, String> dateFormats, Map<String, Character> decimalMarks) {
        public ColumnFormats {
            dateFormats = Map.copyOf(dateFormats);
            decimalMarks = Map.copyOf(decimalMarks);
        }
    }

    /** How text spells the bytes of a binary column. */
    public enum BinaryText {
        RAW,
        HEX,
        BASE64,
        /** As {@link #RAW}, but the JSON value <code>{"base64":"AQI="}</code> is bytes, in a column of any type. */
        TAGGED
    }

    public ValueSettings {
        nullMarkers = nullMarkers == null ? null : List.copyOf(nullMarkers);
        conversions = Map.copyOf(conversions);
    }

    public Map<String, String> dateFormats() {
        return formats.dateFormats;
    }

    public Map<String, Character> decimalMarks() {
        return formats.decimalMarks;
    }

    /** The zone in which DATE and DATETIME columns hold the input's instants. */
    public ZoneId timeZone() {
        return givenZone == null ? ZoneOffset.UTC : givenZone;
    }

    /** The zone of times that name none, and of {@code @now}. */
    public ZoneRules localRules(Supplier<ZoneRules> ofServer) {
        return givenZone == null ? ofServer.get() : givenZone.getRules();
    }

    /** The same, as if {@code --time-zone} had been given. */
    public ValueSettings inZone(ZoneId zone) {
        return new ValueSettings(nullMarkers, formats, zone, binary, round, conversions, unwrapsFormulas);
    }

    /** The same for values that come from another database, where a formula is a text like any other. */
    public ValueSettings keepingFormulas() {
        return new ValueSettings(nullMarkers, formats, givenZone, binary, round, conversions, false);
    }
}
