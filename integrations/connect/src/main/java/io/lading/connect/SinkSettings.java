package io.lading.connect;

import io.lading.LadingException;
import io.lading.Option;
import io.lading.Options;
import io.lading.internal.job.Job;
import io.lading.internal.options.JobServers;
import io.lading.internal.options.OptionValues;
import io.lading.internal.options.QualifiedTableName;
import io.lading.internal.server.login.Login;
import io.lading.internal.stream.event.EventReader;
import io.lading.internal.stream.event.EventSettings;
import io.lading.internal.stream.options.StreamOptions;
import io.lading.internal.stream.writer.StreamJob;
import io.lading.stream.EventFormat;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A connector's settings, checked. Nothing connects yet. */
final class SinkSettings {
    /** Connect's own, and the task's number. */
    private static final Pattern CONNECT_SETTINGS =
            Pattern.compile("name|topics|transforms|predicates|task\\.(class|id)"
                    + "|(key|value|header)\\.converter.*"
                    + "|(connector|tasks|topics|transforms|predicates|errors|consumer|producer|admin|config)\\..*");

    final Map<String, String> given = new TreeMap<>();

    /** What the log says once, when the connector starts. */
    final List<String> notices = new ArrayList<>();

    final @Nullable JdbcRules rules;
    final EventSettings reading;

    /** The setting that names the server. */
    final String urlSetting;

    private final Map<Option, String> settingByOption = new EnumMap<>(Option.class);
    private final StreamJob job;

    /** @throws SettingsException naming each setting that is at fault */
    SinkSettings(Map<String, String> settings) {
        // A form sends the fields that were left empty too. Only a password and a marker can be meant as empty.
        settings.forEach((name, value) -> {
            if (value != null && (!value.isBlank() || name.matches(".*password|lading\\.(null.*|placeholder)"))) {
                given.put(name, value);
            }
        });
        Map<String, String> unused = new TreeMap<>(given);
        unused.keySet().removeIf(CONNECT_SETTINGS.asMatchPredicate());
        JdbcSettings jdbc = unused.containsKey(JdbcSettings.URL) ? new JdbcSettings(unused) : null;
        rules = jdbc == null ? null : jdbc.rules;
        urlSetting = jdbc == null ? SettingNames.TO : JdbcSettings.URL;
        String name = Objects.toString(unused.remove(SettingNames.NAME), given.getOrDefault("name", ""));
        String password = unused.remove(SettingNames.PASSWORD);
        if (jdbc != null) {
            settingByOption.putAll(jdbc.settingByOption);
            password = password == null ? jdbc.password : password;
        }
        Options options = withOwn(jdbc == null ? Options.NONE : jdbc.options(), unused);
        String url = jdbc == null ? options.value(Option.TO).orElse("") : jdbc.url;
        if (url.isEmpty()) {
            throw new SettingsException(urlSetting, "Name the database, as in mysql://db.example.com/shop.");
        }
        try {
            EventFormat format = format(options);
            if (!options.has(Option.TABLE)) {
                if (format == EventFormat.MAXWELL || format == EventFormat.CANAL) {
                    throw new SettingsException(
                            SettingNames.TABLE,
                            "One topic holds many tables here. Name each with ${source.table}, or with"
                                    + " ${source.db}_${source.table} if two databases may share a name.");
                }
                // Unlike a source table's name, a topic's is one of a kind, whichever task reads it.
                options = options.with(Option.TABLE, "${topic}");
            }
            String secret = password;
            Function<Options, JobServers> login = chosen -> JobServers.login(url, chosen, secret, Map.of(), false);
            options = QualifiedTableName.resolve(options, login.andThen(JobServers::target));
            Job shared = StreamOptions.shared(options, login.apply(options));
            reading = StreamOptions.reading(options, format, shared);
            job = StreamOptions.writing("connect:" + name, options, reading, shared);
            reader(note -> {});
        } catch (LadingException e) {
            throw attributed(String.valueOf(e.getMessage()));
        }
        addNotices(jdbc, unused);
    }

    /** Lading's own settings overrule what a JDBC sink's came to. */
    private Options withOwn(Options translated, Map<String, String> unused) {
        Map<String, String> refused = new TreeMap<>();
        Map<String, String> own = new TreeMap<>();
        for (String setting : List.copyOf(unused.keySet())) {
            if (setting.startsWith(SettingNames.PREFIX)) {
                String word = setting.substring(SettingNames.PREFIX.length());
                String value = Objects.requireNonNull(unused.remove(setting));
                try {
                    own.put(word, value);
                    Options.named(Map.of(word, value), SettingNames.OPTIONS)
                            .given()
                            .forEach(option -> settingByOption.put(option, setting));
                } catch (LadingException e) {
                    refused.put(setting, SettingNames.reworded(String.valueOf(e.getMessage())));
                }
            } else if (rules == null && JdbcSettings.matters(setting)) {
                refused.put(
                        setting,
                        "This JDBC sink's setting needs " + JdbcSettings.URL + " in place of " + SettingNames.TO + ".");
            } else if (Option.named(setting)
                    .filter(SettingNames.OPTIONS::contains)
                    .isPresent()) {
                refused.put(setting, "Write it as " + SettingNames.PREFIX + setting + ".");
            }
        }
        for (Option option : List.of(Option.TO, Option.MODE)) {
            if (rules != null && settingByOption.containsKey(option)) {
                refused.put(
                        settingByOption.get(option),
                        "Beside " + JdbcSettings.URL + ", the JDBC sink's own setting says this.");
            }
        }
        if (!refused.isEmpty()) {
            throw new SettingsException(refused);
        }
        try {
            Options options = translated;
            Options named = Options.named(own, SettingNames.OPTIONS);
            for (Option option : named.given()) {
                List<String> values = new ArrayList<>(option.repeats ? translated.values(option) : List.of());
                values.addAll(named.values(option));
                options = options.with(option, values.toArray(String[]::new));
            }
            return options;
        } catch (LadingException e) {
            throw attributed(String.valueOf(e.getMessage()));
        }
    }

    private static EventFormat format(Options options) {
        List<String> words =
                Arrays.stream(EventFormat.values()).map(EventFormat::word).toList();
        String word =
                OptionValues.choice(Option.FORMAT, options.value(Option.FORMAT).orElse("auto"), words);
        return List.of(EventFormat.values()).get(words.indexOf(word));
    }

    /** A reader refuses a table's template or a source type that makes no sense. */
    EventReader reader(Consumer<String> note) {
        return new EventReader(reading, note);
    }

    /** Attributes a failure to the setting of the first option that its message names. */
    private SettingsException attributed(String message) {
        String setting = settingByOption.keySet().stream()
                .filter(option ->
                        Pattern.compile(option + "(?![\\w-])").matcher(message).find())
                .min(Comparator.comparingInt(option -> message.indexOf(option.toString())))
                .map(settingByOption::get)
                .orElse(message.contains("table's name") ? tableSetting() : urlSetting);
        return new SettingsException(setting, SettingNames.reworded(message));
    }

    private void addNotices(@Nullable JdbcSettings jdbc, Map<String, String> unused) {
        if (jdbc != null) {
            notices.add("The settings are read as those of " + (jdbc.isDebezium ? "Debezium" : "Confluent")
                    + "'s JDBC sink.");
            if (!jdbc.rules.deletes()) {
                notices.add("delete.enabled is not true, so deletes are skipped, and their rows stay.");
            }
            if (job.target() instanceof Login login && !login.verifiesServer()) {
                notices.add("The link to " + login.name() + " is unverified: nothing proves who answers."
                        + " lading.ssl-mode=VERIFY_IDENTITY, with lading.ssl-ca if need be, would.");
            }
        }
        if (!unused.isEmpty()) {
            notices.add("No effect here: " + String.join(", ", unused.keySet()) + ".");
        }
    }

    String tableSetting() {
        return settingByOption.getOrDefault(Option.TABLE, SettingNames.TABLE);
    }

    /** Whether the setting is given with this value, in any case. */
    boolean hasValue(String setting, String value) {
        return given.getOrDefault(setting, "").strip().equalsIgnoreCase(value);
    }

    /** @param passesBadRecords whether there is somewhere for them to go */
    StreamJob job(boolean passesBadRecords) {
        return new StreamJob(
                job.name(),
                job.target(),
                rules == null ? job.mode() : rules.mode(),
                job.columns(),
                job.values(),
                job.reading(),
                job.missingIsNull(),
                job.create(),
                job.evolve(),
                passesBadRecords ? Long.MAX_VALUE : 0,
                job.allowed(),
                job.tuning());
    }
}
