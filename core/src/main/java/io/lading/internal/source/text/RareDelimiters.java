package io.lading.internal.source.text;

import io.lading.LadingException;
import io.lading.RefusedException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Weighs delimiters that are more often part of a value. One counts only where the evidence for it is plain. */
final class RareDelimiters {
    private static final Pattern SYMBOLS = Pattern.compile("[|:;~^#*@!$%&]{2,5}");
    private static final Pattern CLOCK = Pattern.compile("\\d:\\d\\d");
    private static final List<String> SINGLE = List.of("\037", "\u00a6", "~", "^", ":", " ");
    private static final int LINES_SEARCHED = 8;
    private static final int MOST_CANDIDATES = 8;

    private final String fileName;
    private final Set<String> known;
    private final Function<String, DialectCandidate> reader;

    /** @param reader reads the sample with a delimiter */
    RareDelimiters(String fileName, Set<String> known, Function<String, DialectCandidate> reader) {
        this.fileName = fileName;
        this.known = known;
        this.reader = reader;
    }

    /**
     * A better reading than {@code usual}, or null.
     *
     * @param isTable whether {@code usual} has several columns that most rows fit
     */
    @Nullable
    DialectCandidate find(DialectCandidate usual, boolean isTable) {
        if (usual.table().isEmpty()) {
            return null;
        }
        for (String delimiter : candidates(usual, isTable)) {
            DialectCandidate reading = reader.apply(delimiter);
            if (!isEven(reading) || reading.knownNames() < usual.knownNames()) {
                continue;
            }
            boolean longer =
                    isTable && delimiter.contains(usual.dialect().delimiter().strip());
            if (longer ? outdoesItsPart(reading, usual) : outdoes(reading, usual, isTable)) {
                return reading;
            }
        }
        return null;
    }

    private static Set<String> candidates(DialectCandidate usual, boolean isTable) {
        Set<String> candidates = new LinkedHashSet<>();
        StringBuilder lines = new StringBuilder();
        usual.titles().stream().limit(LINES_SEARCHED).forEach(row -> lines.append(row.raw() + "\n"));
        usual.table().stream().limit(LINES_SEARCHED).forEach(row -> lines.append(row.raw() + "\n"));
        Matcher run = SYMBOLS.matcher(lines);
        while (run.find() && candidates.size() < MOST_CANDIDATES) {
            String symbols = run.group();
            // Anything else, such as "|$", is more likely a delimiter and the start of a value.
            boolean symmetric = new StringBuilder(symbols).reverse().toString().equals(symbols);
            if (symmetric || symbols.matches("[|~^]+")) {
                candidates.add(symbols.matches("(.)\\1\\1\\1") ? symbols.substring(2) : symbols);
            }
        }
        if (!isTable || usual.fit() < 1) {
            SINGLE.stream().filter(single -> lines.indexOf(single) >= 0).forEach(candidates::add);
        }
        return candidates;
    }

    private static boolean isEven(DialectCandidate reading) {
        List<SampleRow> table = reading.table();
        long misfits =
                table.stream().filter(row -> row.count() != reading.width()).count();
        return reading.width() > 1
                && table.get(0).count() == reading.width()
                && (table.size() > 1 || reading.knownNames() > 0)
                && (10 * misfits <= table.size() || (misfits == 1 && table.size() > 3));
    }

    /** Whether {@code ||} is the delimiter, and not two pipes round a column that is always empty. */
    private boolean outdoesItsPart(DialectCandidate reading, DialectCandidate usual) {
        String delimiter = reading.dialect().delimiter();
        String part = usual.dialect().delimiter().strip();
        int parts = delimiter.length() - delimiter.replace(part, "").length();
        if (reading.fit() != usual.fit() || usual.width() - 1 != parts * (reading.width() - 1)) {
            return reading.fit() > usual.fit();
        }
        SampleRow first = reading.table().get(0);
        if (first.isEmpty(reading.width() - 1)) {
            return false;
        }
        if (parts == 1 || evidence(reading) == HeaderEvidence.HEADER || known.size() == reading.width()) {
            return true;
        }
        if (known.size() == usual.width()) {
            return false;
        }
        if (reading.width() == 2 && evidence(reading) != HeaderEvidence.NONE) {
            throw twoReadings(reading, "--delimiter '" + part + "' for " + usual.width() + " fields");
        }
        return true;
    }

    private boolean outdoes(DialectCandidate reading, DialectCandidate usual, boolean isTable) {
        if (reading.knownNames() > usual.knownNames()) {
            return true;
        }
        if (usual.knownNames() > 0 || (isTable && reading.fit() <= usual.fit()) || holdsOneValueEach(reading)) {
            return false;
        }
        String delimiter = reading.dialect().delimiter();
        HeaderEvidence evidence = evidence(reading);
        boolean header = evidence == HeaderEvidence.HEADER;
        long titles = reading.titles().stream()
                .filter(row -> !DialectCandidate.isComment(row.raw()))
                .count();
        if (!header && titles > usual.titles().size()) {
            return false;
        }
        if (!delimiter.equals(" ") && !delimiter.equals(":")) {
            return evidence != HeaderEvidence.NONE || reading.width() > 2 || delimiter.matches("\037|\u00a6|.*\\|.*");
        }
        boolean quoted = 2 * reading.quotedRows() > reading.table().size();
        if ((quoted && (header || usual.hasQuoteFault()))
                || (header && (reading.width() > 2 || delimiter.equals(":")))) {
            return true;
        }
        if (!isTable && known.size() != 1 && (header || (reading.width() > 2 && valuesInLastRow(reading) > 1))) {
            if (known.size() == reading.width()) {
                return true;
            }
            throw twoReadings(reading, "--delimiter tab for one column");
        }
        return false;
    }

    private HeaderEvidence evidence(DialectCandidate reading) {
        return HeaderEvidence.of(reading.table(), known);
    }

    /** Whether the delimiter only cuts through a time or an address. */
    private static boolean holdsOneValueEach(DialectCandidate reading) {
        String last = reading.table().get(reading.table().size() - 1).raw();
        CellPattern shape = CellPattern.of(last);
        boolean clock = CLOCK.matcher(last).find() && !last.matches(".*(:.*){4}") && reading.width() <= 4;
        boolean named = reading.dialect().delimiter().equals(":") && evidenceOfNames(reading);
        boolean spelledDate = reading.width() <= 3 && last.matches("\\S+ \\p{L}{3} \\d+|\\p{L}{3} \\S+ \\d+");
        return !named && (shape == CellPattern.TOKEN || (shape == CellPattern.FIGURE && (clock || spelledDate)));
    }

    private static boolean evidenceOfNames(DialectCandidate reading) {
        return !reading.table().get(0).hasValue()
                && !CellPattern.of(reading.table().get(0).raw()).isValue();
    }

    private static int valuesInLastRow(DialectCandidate reading) {
        SampleRow last = reading.table().get(reading.table().size() - 1);
        int values = 0;
        for (int field = 0; field < last.count(); field++) {
            values += last.shape(field).isValue() ? 1 : 0;
        }
        return values;
    }

    private LadingException twoReadings(DialectCandidate reading, String otherwise) {
        return new RefusedException(fileName + " can be read in two ways. Use --delimiter '"
                + reading.dialect().delimiter() + "' for " + reading.width() + " fields, or " + otherwise + ".");
    }
}
