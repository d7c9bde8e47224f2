package io.lading.internal.source.text;

import io.lading.spi.ReadSettings;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Finds the delimiter and the quote by reading the sample with each, and keeping the reading that makes most sense. */
final class DialectFinder {
    /** Among equally good ones the first wins: the rarer a character is in values, the more it means. */
    private static final List<String> DELIMITERS = List.of(Dialect.CONTROL_A, "\t", ";", "|", ",");

    private static final Pattern NUMBER_WITH_COMMAS =
            Pattern.compile("\\D?\\s?(\\d[\\d. ]*,\\d+|\\d{1,3}(,\\d{3})+[.\\d]*)\\s?\\D?");

    private final Sample sample;
    private final ReadSettings settings;
    private final Set<String> known;
    private final Dialect usual;

    DialectFinder(Sample sample, ReadSettings settings, Set<String> known, String usualDelimiter) {
        this.sample = sample;
        this.settings = settings;
        this.known = known;
        usual = Dialect.of(DumpRules.CSV, usualDelimiter, settings);
    }

    /** The best reading with the usual delimiter. */
    DialectCandidate findQuote() {
        return withBestQuote(usual);
    }

    DialectCandidate findDelimiterAndQuote() {
        DialectCandidate best = null;
        for (String delimiter : DELIMITERS) {
            char character = delimiter.charAt(0);
            if (character != usual.quote() && character != usual.escape() && sample.contains(character)) {
                DialectCandidate reading = withBestQuote(usual.withDelimiter(delimiter));
                if (isTable(reading) && (best == null || isBetter(reading, best))) {
                    best = reading;
                }
            }
        }
        DialectCandidate found = best == null ? oneColumn() : withSpaces(best);
        DialectCandidate rare = new RareDelimiters(sample.fileName(), known, this::withRare).find(found, best != null);
        return rare == null ? found : withSpaces(rare);
    }

    private DialectCandidate withRare(String delimiter) {
        boolean taken = delimiter.indexOf(usual.quote()) >= 0 || delimiter.indexOf(usual.escape()) >= 0;
        return taken ? read(usual) : withBestQuote(usual.withDelimiter(delimiter));
    }

    private DialectCandidate read(Dialect dialect) {
        return new DialectCandidate(sample, dialect, settings, known);
    }

    private boolean isTable(DialectCandidate reading) {
        if (reading.table().isEmpty()) {
            return false;
        }
        SampleRow first = reading.table().get(0);
        if (first.count() > 1) {
            // A stray semicolon in the first line of a list does not make it a table.
            return reading.fit() > 0.5
                    || reading.knownNames() > 0
                    || reading.table().size() <= 2
                    || reading.dialect().delimiter().equals(usual.delimiter())
                    || 2
                                    * reading.table().stream()
                                            .filter(row -> row.count() == 1)
                                            .count()
                            <= reading.table().size();
        }
        if (first.count() == 0) {
            return reading.width() > 1 || !Faults.isAboutQuotes(first.faultCode());
        }
        return reading.width() > 1 && reading.fit() >= 0.5 && reading.knownNames() == 0 && !commasAreText(reading);
    }

    /** Whether each comma is inside a number or is followed by a space in what is no list of values. */
    private static boolean commasAreText(DialectCandidate reading) {
        if (!reading.dialect().delimiter().equals(",")) {
            return false;
        }
        for (SampleRow row : reading.table()) {
            String raw = row.raw();
            boolean number = row.count() > 1 && NUMBER_WITH_COMMAS.matcher(raw).matches();
            boolean prose = !raw.replace(", ", "").contains(",") && !row.hasQuotedCell();
            if (row.count() > 1 && !number && !prose) {
                return false;
            }
        }
        return true;
    }

    private boolean isBetter(DialectCandidate reading, DialectCandidate best) {
        int order = Integer.compare(reading.knownNames(), best.knownNames());
        if (order == 0) {
            order = Boolean.compare(startsWell(reading), startsWell(best));
        }
        if (order == 0) {
            order = Double.compare(reading.fit(), best.fit());
        }
        // A tab or Ctrl-A that fits as well is not there by chance.
        if (order == 0 && best.dialect().delimiter().charAt(0) >= ' ') {
            order = Long.compare(reading.quotedRows(), best.quotedRows());
            if (order == 0) {
                order = Integer.compare(reading.valueCharacters(), best.valueCharacters());
            }
            if (order == 0) {
                order = Integer.compare(best.titles().size(), reading.titles().size());
            }
            if (order == 0 && !commasAreText(reading)) {
                order = Integer.compare(reading.width(), best.width());
            }
        }
        return order > 0;
    }

    private static boolean startsWell(DialectCandidate reading) {
        SampleRow first = reading.table().get(0);
        return first.count() > 1 && Math.abs(first.count() - reading.width()) <= 1 && reading.fit() >= 0.5;
    }

    /** Where commas are part of the values, a tab stands in as the delimiter that is not there. */
    private DialectCandidate oneColumn() {
        DialectCandidate reading = withBestQuote(usual);
        return reading.width() > 1 && commasAreText(reading) ? read(usual.withDelimiter("\t")) : reading;
    }

    /** Takes spaces into the delimiter if they stand by every one. */
    private DialectCandidate withSpaces(DialectCandidate reading) {
        String delimiter = reading.dialect().delimiter();
        for (String spaced : List.of(" " + delimiter + " ", delimiter + " ")) {
            if (delimiter.charAt(0) > ' ' && reading.table().get(0).raw().contains(spaced)) {
                DialectCandidate other = read(reading.dialect().withDelimiter(spaced));
                if (other.width() == reading.width() && other.fit() >= reading.fit()) {
                    return other;
                }
            }
        }
        return reading;
    }

    private DialectCandidate withBestQuote(Dialect dialect) {
        DialectCandidate doubled = read(dialect);
        if (settings.quote() != null || "\"".equals(settings.escape())) {
            return doubled;
        }
        if (sample.contains('\'') && !dialect.delimiter().contains("'")) {
            DialectCandidate single = read(dialect.withQuote('\''));
            if (hasSingleQuotes(single, doubled)) {
                return single;
            }
        }
        if (dialect.delimiter().equals("\t") && sample.contains('"')) {
            DialectCandidate unquoted = read(dialect.withQuote(Dialect.NONE));
            if (hasStrayQuotes(unquoted, doubled)) {
                return unquoted;
            }
        }
        return doubled;
    }

    private static boolean hasSingleQuotes(DialectCandidate single, DialectCandidate doubled) {
        long quoted = single.quotedRows();
        if (quoted <= doubled.quotedRows() || single.fit() < doubled.fit()) {
            return false;
        }
        // Either the quotes protect delimiters, or they stand in every row, a header aside.
        List<SampleRow> table = single.table();
        boolean protect = single.width() > 1 && single.fit() > doubled.fit();
        return protect || (quoted >= 2 && table.stream().skip(1).allMatch(SampleRow::hasQuotedCell));
    }

    /** Many tools write tab-separated values as they are, so that a quote at a field's start is only text. */
    private static boolean hasStrayQuotes(DialectCandidate unquoted, DialectCandidate doubled) {
        if (unquoted.width() == 1 || unquoted.fit() < doubled.fit()) {
            return false;
        }
        int stray = 0;
        for (SampleRow row : doubled.table()) {
            boolean swallowsRows = unquoted.fit() == 1 && row.nextLine() > row.line() + 1;
            stray += Faults.isAboutQuotes(row.faultCode()) || swallowsRows ? 1 : 0;
        }
        return stray > 0
                && doubled.quotedRows() <= 3L * stray
                && !doubled.table().get(0).hasQuotedCell();
    }
}
