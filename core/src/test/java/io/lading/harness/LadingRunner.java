package io.lading.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.lading.testkit.FaultProxy;
import io.lading.testkit.TestDatabase;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * Runs jobs, which are written as command-line words, against one database and with a folder of its own. The module's
 * {@link JobDriver} decides how they reach Lading.
 */
public record LadingRunner(String url, Path folder) {
    private static final JobDriver DRIVER =
            ServiceLoader.load(JobDriver.class).findFirst().orElseGet(ApiDriver::new);

    /** What a call printed, and its JSON object. */
    public record Result(int exit, Map<String, Object> json, String out, String err) {
        public long number(String name) {
            return ((Number) json.get(name)).longValue();
        }

        public String text(String name) {
            return String.valueOf(json.get(name));
        }

        /** Inserted, updated, deleted, skipped and rejected, after a check that the JSON gives their sum as {@code read}. */
        public List<Long> counts() {
            List<Long> counts = Stream.of("inserted", "updated", "deleted", "skipped", "rejected")
                    .map(this::number)
                    .toList();
            assertThat(counts.stream().mapToLong(Long::longValue).sum()).isEqualTo(number("read"));
            return counts;
        }

        @SuppressWarnings("unchecked")
        public List<Map<String, Object>> rejects() {
            return (List<Map<String, Object>>) json.get("first_rejects");
        }

        public Result exits(int expected) {
            assertThat(exit).as("%s%s", out, err).isEqualTo(expected);
            return this;
        }
    }

    public static LadingRunner on(TestDatabase database, Path folder) {
        return new LadingRunner(database.url(), folder);
    }

    /** The same through a new account, whose grants are written as {@code SELECT ON t} or {@code ALL ON *}. */
    public static LadingRunner asAccount(TestDatabase database, Path folder, String... grants) {
        String user = "u" + UUID.randomUUID().toString().substring(0, 8);
        database.execute("CREATE USER " + user + "@'127.0.0.1'");
        for (String grant : grants) {
            database.execute("GRANT " + grant + " TO " + user + "@'127.0.0.1'");
        }
        return new LadingRunner(database.url().replace("root@", user + "@"), folder);
    }

    /** The same account and folder, through the proxy. */
    public LadingRunner through(FaultProxy proxy) {
        return new LadingRunner(proxy.reroute(url), folder);
    }

    /** Writes a file, and returns its path. */
    public String file(String name, String content) {
        try {
            Path file = folder.resolve(name);
            Files.createDirectories(file.getParent());
            return Files.writeString(file, content).toString();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Loads text as the file {@code t.csv}, and so into table {@code t}. */
    public Result loadText(String content, String... options) {
        return load(file("t.csv", content), options);
    }

    /** Rejects that the options allow go to the folder's {@code rejects}, unless the options name another. */
    public Result load(String input, String... options) {
        return call("load", input, InputStream.nullInputStream(), withRejects(options));
    }

    private List<String> withRejects(String... options) {
        List<String> words = new ArrayList<>(List.of(options));
        if (words.contains("--max-rejects") && !words.contains("--rejects")) {
            words.addAll(List.of("--rejects", folder.resolve("rejects").toString()));
        }
        return words;
    }

    /** Streams the lines as the file {@code events.jsonl}. */
    public Result streamText(String format, List<String> lines, String... options) {
        return stream(format, file("events.jsonl", String.join("\n", lines) + "\n"), options);
    }

    /** Rejects go as for {@link #load}. */
    public Result stream(String format, String input, String... options) {
        List<String> words = withRejects(options);
        words.addAll(List.of("--format", format));
        return call("stream", input, InputStream.nullInputStream(), words);
    }

    public Result plan(String input, String... options) {
        return call("plan", input, InputStream.nullInputStream(), List.of(options));
    }

    public Result verify(String input, String... options) {
        return call("verify", input, InputStream.nullInputStream(), List.of(options));
    }

    public Result call(String command, String input, InputStream standardInput, List<String> options) {
        List<String> words = new ArrayList<>(List.of(command, input, "--to", url, "--json"));
        words.addAll(options);
        return run(Map.of("HOME", folder.toString(), "LADING_DEBUG", "1"), standardInput, words);
    }

    /** Runs a command as it is given, with nothing on standard input. */
    public static Result run(Map<String, String> environment, List<String> words) {
        return run(environment, InputStream.nullInputStream(), words);
    }

    private static Result run(Map<String, String> environment, InputStream in, List<String> words) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        int exit = DRIVER.run(
                words, environment, in, new PrintStream(out, true, UTF_8), new PrintStream(err, true, UTF_8));
        return words.contains("--json")
                ? result(exit, out.toString(UTF_8), err.toString(UTF_8))
                : new Result(exit, Map.of(), out.toString(UTF_8), err.toString(UTF_8));
    }

    @SuppressWarnings("unchecked")
    public static Result result(int exit, String out, String err) {
        try (JsonParser parser = new JsonFactory().createParser(out)) {
            return new Result(
                    exit, parser.nextToken() == null ? Map.of() : (Map<String, Object>) value(parser), out, err);
        } catch (IOException e) {
            throw new UncheckedIOException(out + err, e);
        }
    }

    private static Object value(JsonParser parser) throws IOException {
        if (parser.currentToken() == JsonToken.START_OBJECT) {
            Map<String, Object> members = new LinkedHashMap<>();
            for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
                parser.nextToken();
                members.put(name, value(parser));
            }
            return members;
        }
        if (parser.currentToken() == JsonToken.START_ARRAY) {
            List<Object> items = new ArrayList<>();
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                items.add(value(parser));
            }
            return items;
        }
        return parser.currentToken().isNumeric() ? parser.getNumberValue() : parser.getValueAsString();
    }

    /** A query's rows, each as its values with {@code |} between. */
    public static List<String> rows(TestDatabase database, String query) {
        return database.rows(query).stream()
                .map(row -> row.stream().map(String::valueOf).collect(joining("|")))
                .toList();
    }
}
