package io.lading.harness;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Writes events. In their text, a backquote stands for a double quote. */
public final class EventJson {
    private EventJson() {}

    public static String json(String text) {
        return text.replace('`', '"');
    }

    public static List<String> lines(String... texts) {
        return Stream.of(texts).map(EventJson::json).toList();
    }

    public static String envelope(String operation, String before, String after) {
        return json("{`before`:" + before + ",`after`:" + after
                + ",`source`:{`connector`:`mysql`,`db`:`depot`,`table`:`t`,`snapshot`:false,`pos`:4410},`op`:`"
                + operation + "`}");
    }

    public static String insert(String row) {
        return envelope("c", "null", row);
    }

    /** A message of Maxwell's about {@code depot.t}, with these further members. */
    public static String maxwell(String type, String members) {
        return json("{`database`:`depot`,`table`:`t`,`type`:`" + type + "`," + members + "}");
    }

    /** An insert with its schema, which has these fields. */
    public static String typed(String fields, String row) {
        return json("{`schema`:{`type`:`struct`,`fields`:[{`field`:`after`,`type`:`struct`,`fields`:[" + fields
                        + "]}]},`payload`:")
                + insert(row) + "}";
    }

    /** Inserts of rows whose {@code id} and {@code v} are these numbers, each on a line. */
    public static String numbered(int first, int last) {
        return IntStream.rangeClosed(first, last)
                .mapToObj(id -> insert("{`id`:" + id + ",`v`:" + id + "}") + "\n")
                .collect(Collectors.joining());
    }
}
