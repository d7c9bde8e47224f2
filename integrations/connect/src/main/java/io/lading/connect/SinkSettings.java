package io.lading.connect;

import io.lading.Lading;
import io.lading.LadingException;
import io.lading.Message;
import io.lading.Option;
import io.lading.Options;
import io.lading.stream.ChangeStream;
import io.lading.stream.EventFormat;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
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

    /** What the settings come to, with the database split off the table's name. */
    final Options options;

    final Lading lading;
    final ChangeStream stream;

    /** The setting that names the server. */
    final String urlSetting;

    private final Map<Option, String> settingByOption = new EnumMap<>(Option.class);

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
        Options chosen = withLadingSettings(jdbc == null ? Options.NONE : jdbc.options(), unused);
        String url = jdbc == null ? chosen.value(Option.TO).orElse("") : jdbc.url;
        if (url.isEmpty()) {
            throw new SettingsException(urlSetting, "Name the database, as in mysql://db.example.com/shop.");
        }
        try {
            Lading server = Lading.to(url, password).reportingTo(SinkMessages.LOGGING);
            options = server.resolveTable(withTable(chosen));
            lading = server.withLogin(options);
            ChangeStream named = ChangeStream.of(lading, "connect:" + name, options);
            stream = rules == null ? named : named.writingRowsAs(rules.mode());
        } catch (LadingException e) {
            throw attributed(e.message());
        }
        addNotices(jdbc, unused);
    }

    /** Lading's own settings overrule what a JDBC sink's came to. */
    private Options withLadingSettings(Options translated, Map<String, String> unused) {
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
                    refused.put(setting, SettingNames.render(e.message()));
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
            Options merged = translated;
            Options named = Options.named(own, SettingNames.OPTIONS);
            for (Option option : named.given()) {
                List<String> values = new ArrayList<>(option.repeats ? translated.values(option) : List.of());
                values.addAll(named.values(option));
                merged = merged.with(option, values.toArray(String[]::new));
            }
            return merged;
        } catch (LadingException e) {
            throw attributed(e.message());
        }
    }

    /** Unlike a source table's name, a topic's is unique, whichever task reads it. So that is the default. */
    private static Options withTable(Options options) {
        if (options.has(Option.TABLE)) {
            return options;
        }
        String format = options.value(Option.FORMAT).orElse("");
        if (format.equalsIgnoreCase(EventFormat.MAXWELL.word()) || format.equalsIgnoreCase(EventFormat.CANAL.word())) {
            throw new SettingsException(
                    SettingNames.TABLE,
                    "One topic holds many tables here. Name each with ${source.table}, or with"
                            + " ${source.db}_${source.table} if two databases may share a name.");
        }
        return options.with(Option.TABLE, "${topic}");
    }

    /** Attributes a failure to the setting of the first option that its message names. */
    private SettingsException attributed(Message message) {
        String setting = message.parts().stream()
                .map(part -> part instanceof Message.OptionUse use ? settingByOption.get(use.option()) : null)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(message.toString().contains("table's name") ? tableSetting() : urlSetting);
        return new SettingsException(setting, SettingNames.render(message));
    }

    private void addNotices(@Nullable JdbcSettings jdbc, Map<String, String> unused) {
        if (jdbc != null) {
            notices.add("The settings are read as those of " + (jdbc.isDebezium ? "Debezium" : "Confluent")
                    + "'s JDBC sink.");
            if (!jdbc.rules.deletes()) {
                notices.add("delete.enabled is not true, so deletes are skipped, and their rows stay.");
            }
            if (lading.isUnverified()) {
                notices.add("The link to " + lading.server() + " is unverified: nothing proves who answers."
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
}
