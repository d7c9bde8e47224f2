package io.lading.internal.compat.sqoop;

import io.lading.LadingException;
import io.lading.WrongCallException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The arguments of an export. It remembers which options were asked for, since the others have no effect. */
final class SqoopArguments {
    private static final Set<String> GENERIC = names("-D -conf -fs -jt -files -libjars -archives");

    private static final Set<String> FLAGS = names("""
            -P --clear-staging-table --batch --direct --validate --mysql-delimiters
            --verbose --throw-on-error --skip-dist-cache --relaxed-isolation""");

    private static final Set<String> WITH_VALUE = names("""
            --connect --driver --connection-manager --username --password --password-file --password-alias
            --connection-param-file --table --call --export-dir --columns --update-key --update-mode --staging-table
            --num-mappers --validator --validation-threshold --validation-failurehandler
            --input-fields-terminated-by --input-lines-terminated-by --input-optionally-enclosed-by
            --input-enclosed-by --input-escaped-by --fields-terminated-by --lines-terminated-by
            --optionally-enclosed-by --enclosed-by --escaped-by --input-null-string --input-null-non-string
            --null-string --null-non-string --map-column-java --bindir --outdir --package-name --class-name --jar-file
            --hcatalog-table --hcatalog-database --hcatalog-home --hcatalog-partition-keys --hcatalog-partition-values
            --hive-home --hive-partition-key --hive-partition-value --map-column-hive --mapreduce-job-name
            --hadoop-mapred-home --hadoop-home --temporary-rootdir --metadata-transaction-isolation-level
            --oracle-escaping-disabled --escape-mapping-column-names""");

    private final Map<String, List<String>> given = new LinkedHashMap<>();
    private final Set<String> used = new HashSet<>();

    private SqoopArguments() {}

    static SqoopArguments parse(List<String> words) {
        Deque<String> rest = new ArrayDeque<>(words);
        if (!"export".equals(rest.poll())) {
            throw new WrongCallException("Of Sqoop's tools, Lading runs only export, and that word comes first.");
        }
        SqoopArguments arguments = new SqoopArguments();
        boolean afterToolOption = false;
        String previous = "export";
        while (!rest.isEmpty()) {
            String word = rest.remove();
            if (word.equals("--")) {
                arguments.given.put("the words after --", List.of());
                break;
            }
            String[] parts = word.matches("(?s)-D[^=].*") ? new String[] {"-D", word.substring(2)} : word.split("=", 2);
            String name = fullName(parts[0]);
            if (name == null || (GENERIC.contains(name) && afterToolOption)) {
                throw unrecognized(word, name, previous);
            }
            afterToolOption |= !GENERIC.contains(name);
            arguments.add(name, parts.length == 2 ? parts[1] : null, rest);
            previous = name;
        }
        return arguments;
    }

    private void add(String name, @Nullable String attached, Deque<String> rest) {
        List<String> values = given.computeIfAbsent(name, unused -> new ArrayList<>());
        if (FLAGS.contains(name)) {
            if (attached != null) {
                throw new WrongCallException(name + " takes no value.");
            }
            return;
        }
        String value = attached != null ? attached : rest.poll();
        if (value == null || (attached == null && (FLAGS.contains(value) || WITH_VALUE.contains(value)))) {
            throw new WrongCallException(name + " needs a value.");
        }
        boolean quoted = value.length() > 1 && value.startsWith("\"") && value.endsWith("\"");
        values.add(quoted ? value.substring(1, value.length() - 1) : value);
    }

    /** An option may have one hyphen or two. */
    private static @Nullable String fullName(String typed) {
        String bare = typed.replaceFirst("^--?", "");
        for (String name : List.of("--" + (bare.equals("m") ? "num-mappers" : bare), "-" + bare)) {
            if (typed.startsWith("-")
                    && (GENERIC.contains(name) || FLAGS.contains(name) || WITH_VALUE.contains(name))) {
                return name;
            }
        }
        return null;
    }

    /** Only an option's name is shown: any other word may be part of a password. */
    private static LadingException unrecognized(String word, @Nullable String lateGeneric, String previous) {
        if (lateGeneric != null) {
            return new WrongCallException(
                    "Unrecognized argument: " + lateGeneric + ". It must come straight after export.");
        }
        if (word.equals("--null")) {
            return new WrongCallException(
                    "Unrecognized argument: --null. An export has --input-null-string and --input-null-non-string.");
        }
        boolean mayBeSecret = previous.equals("--password") || previous.equals("-P");
        boolean isOption = word.startsWith("--") || (word.startsWith("-") && !mayBeSecret && !word.startsWith("-p"));
        return new WrongCallException("Unrecognized argument: "
                + (isOption
                        ? word.split("[=\\s]", 2)[0]
                                + (word.matches("(?s)\\S+\\s.*") ? " and its value in one word" : "")
                        : "the word after " + previous)
                + ".");
    }

    /** Whether it is there. Unlike {@link #flag} and {@link #value}, this leaves it without effect. */
    boolean has(String name) {
        return given.containsKey(name);
    }

    boolean flag(String name) {
        used.add(name);
        return has(name);
    }

    /** Of a repeated option, the first. */
    @Nullable
    String value(String name) {
        List<String> values = values(name);
        return values.isEmpty() ? null : values.get(0);
    }

    List<String> values(String name) {
        used.add(name);
        return given.getOrDefault(name, List.of());
    }

    void refuseBoth(String one, String other) {
        if (has(one) && has(other)) {
            throw new WrongCallException(one + " and " + other + " do not go together.");
        }
    }

    List<String> withoutEffect() {
        List<String> names = new ArrayList<>();
        given.forEach((name, values) -> {
            if (!used.contains(name)) {
                names.add(name);
            } else if (values.size() > 1 && !name.equals("-D") && !name.equals("-conf")) {
                names.add("each " + name + " after the first");
            }
        });
        return names;
    }

    private static Set<String> names(String list) {
        return Set.of(list.split("\\s+"));
    }
}
