package io.lading.internal.stream.event;

import static org.assertj.core.api.Assertions.assertThat;

import io.lading.harness.LadingRunner;
import io.lading.testkit.OnMariaDb;
import io.lading.testkit.TestDatabase;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.io.TempDir;

/** The remedies for bad values work for events as they do for files. */
class EventValueRemediesTest {
    /** The first run of options in a message. */
    private static final Pattern OPTIONS = Pattern.compile(
            "(?: (?:--round\\b|--(?:convert|set|map|exclude|binary|encoding|decimal-mark|date-format) (?:'[^']*'|[^\\s']+?(?=\\.?(?:\\s|$))\\.?)))+");

    private static final Pattern WORD = Pattern.compile("'([^']*)'|\\S+");

    @TempDir
    Path folder;

    private static String[] optionsIn(String message) {
        Matcher found = OPTIONS.matcher(message);
        assertThat(found.find()).as(message).isTrue();
        return WORD.matcher(found.group().replaceFirst("(--\\w+ [\\w-]+)\\.$", "$1"))
                .results()
                .map(word -> word.group(1) != null ? word.group(1) : word.group())
                .toArray(String[]::new);
    }

    @OnMariaDb
    void aSetThatIsNoConstantIsRefused(TestDatabase database) {
        database.execute("CREATE TABLE t (id INT PRIMARY KEY, full VARCHAR(20))");
        LadingRunner lading = LadingRunner.on(database, folder);
        for (String value : List.of("NOW()", "CONCAT(@id,'x')", "@operation", "@@hostname")) {
            assertThat(lading.loadText("id,other\n1,a\n", "--set", "full=" + value)
                            .exits(2)
                            .text("error"))
                    .contains("no constant");
        }
        String error = lading.loadText("id\n1\n", "--header", "--set", "full=@id")
                .exits(2)
                .text("error");
        lading.loadText("id\n1\n", optionsIn(error.substring(error.indexOf("To copy"))))
                .exits(0);
        lading.loadText("id\n2\n", optionsIn(error.substring(error.indexOf("To store"))))
                .exits(0);
        lading.loadText("id\n3\n", "--set", "full=a@b.example (x)").exits(0);

        List<String> events = List.of("{\"id\":4}");
        error = lading.streamText("jsonl", events, "--table", "t", "--set", "full=@id")
                .exits(2)
                .text("error");
        lading.streamText(
                        "jsonl",
                        events,
                        "--table",
                        "t",
                        "--set",
                        optionsIn(error.substring(error.indexOf("To store")))[1])
                .exits(0);
        assertThat(LadingRunner.rows(database, "SELECT * FROM t"))
                .containsExactly("1|1", "2|@id", "3|a@b.example (x)", "4|@id");
    }
}
