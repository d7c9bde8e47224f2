package io.lading.endtoend;

import static java.util.stream.Collectors.joining;

import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Makes the text of test inputs. */
final class Csv {
    private Csv() {}

    /** A header, and a line for each number from {@code from} up to but not including {@code to}. */
    static String of(String header, int from, int to, IntFunction<String> line) {
        return header + "\n" + lines(from, to, line);
    }

    static String lines(int from, int to, IntFunction<String> line) {
        return IntStream.range(from, to).mapToObj(i -> line.apply(i) + "\n").collect(joining());
    }

    static String quoted(String text) {
        return text == null ? "" : '"' + text.replace("\"", "\"\"") + '"';
    }

    /** The same numbers as the rows of an INSERT. */
    static String values(int from, int to, IntFunction<String> row) {
        return IntStream.range(from, to).mapToObj(i -> "(" + row.apply(i) + ")").collect(joining(", ", " VALUES ", ""));
    }
}
