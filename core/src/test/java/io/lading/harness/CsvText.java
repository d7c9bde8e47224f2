package io.lading.harness;

import static java.util.stream.Collectors.joining;

import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Makes the text of test inputs. */
public final class CsvText {
    private CsvText() {}

    /** A header, and a line for each number from {@code from} up to but not including {@code to}. */
    public static String of(String header, int from, int to, IntFunction<String> line) {
        return header + "\n" + lines(from, to, line);
    }

    public static String lines(int from, int to, IntFunction<String> line) {
        return IntStream.range(from, to).mapToObj(i -> line.apply(i) + "\n").collect(joining());
    }

    public static String quoted(String text) {
        return text == null ? "" : '"' + text.replace("\"", "\"\"") + '"';
    }

    /** The same numbers as the rows of an INSERT. */
    public static String values(int from, int to, IntFunction<String> row) {
        return IntStream.range(from, to).mapToObj(i -> "(" + row.apply(i) + ")").collect(joining(", ", " VALUES ", ""));
    }
}
