package io.lading.endtoend.faults.seeded;

import io.lading.testkit.FaultProxy;
import io.lading.testkit.FaultProxy.Moment;
import java.util.Collections;
import java.util.List;
import java.util.regex.Pattern;

/** What a run without faults sent. The places of faults are drawn from it, so they follow any change to Lading's SQL. */
record RecordedStatements(List<String> statements, long rowBytes) {
    /** The nth statement that starts with the word. */
    record StatementPoint(Moment moment, int nth, String word) {
        String pattern() {
            return Pattern.quote(word);
        }

        @Override
        public String toString() {
            return moment + " " + word + " number " + nth;
        }
    }

    private static final Pattern CHANGE = Pattern.compile(FaultProxy.CHANGE);
    private static final Pattern BULK = Pattern.compile(FaultProxy.BULK, Pattern.DOTALL);

    static RecordedStatements through(FaultProxy proxy) {
        return new RecordedStatements(proxy.statements(), proxy.rowBytesSent());
    }

    /** Favours statements that change something. */
    StatementPoint randomStatement(SeededRandom random) {
        return random.oneIn(4) ? pointAmong(firstWords(), random) : randomChange(random);
    }

    /** Favours the rare ones, such as RENAME. */
    StatementPoint randomChange(SeededRandom random) {
        List<String> changes = firstWords().stream()
                .filter(word -> CHANGE.matcher(word).lookingAt())
                .toList();
        return pointAmong(random.oneIn(3) ? changes.stream().distinct().toList() : changes, random);
    }

    private StatementPoint pointAmong(List<String> words, SeededRandom random) {
        String word = random.pick(words);
        return new StatementPoint(
                random.pick(Moment.values()), random.between(1, Collections.frequency(firstWords(), word)), word);
    }

    /** Sorted, since the order differs from run to run where there are several connections. */
    private List<String> firstWords() {
        return statements.stream().map(sql -> sql.split("\\s", 2)[0]).sorted().toList();
    }

    long randomByte(SeededRandom random) {
        return random.between(1, (int) rowBytes);
    }

    String transport() {
        if (statements.stream().anyMatch(sql -> BULK.matcher(sql).lookingAt())) {
            return "bulk protocol";
        }
        return statements.stream().anyMatch(sql -> sql.startsWith("LOAD DATA")) ? "LOAD DATA" : "INSERT";
    }
}
