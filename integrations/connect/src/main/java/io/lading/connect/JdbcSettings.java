package io.lading.connect;

import io.lading.LadingException;
import io.lading.Mode;
import io.lading.Option;
import io.lading.Options;
import io.lading.connect.ConnectValueAdapter.ValueRules;
import io.lading.connect.JdbcRules.FieldFilter;
import io.lading.connect.JdbcRules.KeyMode;
import io.lading.support.Logins;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Translates the settings of Debezium's or Confluent's JDBC sink. Those that it leaves have no effect. */
final class JdbcSettings {
    static final String URL = "connection.url";
    static final String PASSWORD = "connection.password";

    /** Debezium's name, and then the one that it had before, which is Confluent's. */
    static final List<String> TABLE_FORMATS = List.of("collection.name.format", "table.name.format");

    private static final String TOPIC = "${topic}";
    private static final String DRIVER_PREFIX = "connection.";
    private static final List<String> KAFKA_KEY = List.of("__connect_topic", "__connect_partition", "__connect_offset");
    private static final List<String> KAFKA_KEY_VALUES = List.of("@topic", "@partition", "@position");

    private static final Pattern DEBEZIUM_SETTINGS = Pattern.compile(
            "primary\\.key\\.\\w+|collection\\.name\\.format|schema\\.evolution|truncate\\.enabled|use\\.time\\.zone"
                    + "|field\\.(include|exclude)\\.list|connection\\.username");
    private static final Pattern OTHER_JDBC_SETTINGS =
            Pattern.compile("connection\\.(user|password)|insert\\.mode|delete\\.enabled"
                    + "|table\\.name\\.format|pk\\.\\w+|auto\\.(create|evolve)|fields\\.whitelist|db\\.timezone");
    private static final Pattern CONNECTION_TUNING =
            Pattern.compile("connection\\.(attempts|backoff\\.ms|pool\\..*|provider|restart\\.on\\.errors|username)");
    private static final Pattern URL_CHOOSES_TLS =
            Pattern.compile("(?i)[?&](ssl-?mode=|(verify|trust)ServerCertificate=|(use)?ssl=(false|no|off|0))");

    /** Lading always connects again by itself. */
    private static final Pattern AUTO_RECONNECT = Pattern.compile("(?i)(?<=[?&]autoReconnect=)true");

    /** Each option, by the setting that gave it. */
    final Map<Option, String> settingByOption = new EnumMap<>(Option.class);

    final boolean isDebezium;
    final String url;
    final @Nullable String password;
    final JdbcRules rules;

    private final Map<String, String> unused;
    private final Map<String, String> refused = new TreeMap<>();
    private Options options = Options.NONE;

    /** @param settings loses those that are honoured */
    JdbcSettings(Map<String, String> settings) {
        unused = settings;
        // Each sink demands its own spelling of the user, so that tells them best.
        isDebezium = settings.containsKey("connection.username")
                || (!settings.containsKey("connection.user")
                        && settings.keySet().stream().anyMatch(DEBEZIUM_SETTINGS.asMatchPredicate()));
        url = translated(take(URL, ""));
        password = unused.remove(PASSWORD);
        copyIfGiven(spelledFor("connection.username", "connection.user"), Option.USER);
        Mode mode = switch (choice("insert.mode", "insert", "upsert", "update")) {
            case "insert" -> Mode.APPEND;
            case "update" -> Mode.UPDATE;
            default -> Mode.UPSERT;
        };
        KeyMode keyMode = keyMode();
        List<String> keyFields = key(keyMode);
        boolean deletes = flag("delete.enabled");
        if (deletes && (keyMode == KeyMode.NONE || keyMode == KeyMode.KAFKA)) {
            refused.put("delete.enabled", "A delete needs its row's key: set " + keyModeSetting() + " to record_key.");
        }
        rules = isDebezium ? debezium(mode, keyMode, keyFields, deletes) : confluent(mode, keyMode, keyFields, deletes);
        if (!refused.isEmpty()) {
            throw new SettingsException(refused);
        }
    }

    /** Whether a setting changes what either sink writes. */
    static boolean matters(String setting) {
        return DEBEZIUM_SETTINGS.matcher(setting).matches()
                || OTHER_JDBC_SETTINGS.matcher(setting).matches();
    }

    Options options() {
        return options;
    }

    private static String translated(String given) {
        String url = AUTO_RECONNECT.matcher(given).replaceAll("false");
        // As in their drivers, the server is not verified. Unlike there, only a local one may be reached in plain text.
        return URL_CHOOSES_TLS.matcher(url).find()
                ? url
                : url + (url.contains("?") ? "&" : "?") + "verifyServerCertificate=false";
    }

    private JdbcRules debezium(Mode mode, KeyMode keyMode, List<String> keyFields, boolean deletes) {
        table(unused.containsKey(TABLE_FORMATS.get(0)) ? TABLE_FORMATS.get(0) : TABLE_FORMATS.get(1));
        boolean evolves =
                choice("schema.evolution", "none", "validate-only", "basic").equals("basic");
        options = options.with(evolves ? Option.EVOLVE : Option.NO_CREATE);
        if (flag("truncate.enabled")) {
            options = options.with(Option.TRUNCATE);
        }
        copyIfGiven(unused.containsKey("use.time.zone") ? "use.time.zone" : "database.time_zone", Option.TIME_ZONE);
        for (String setting :
                List.of("collection.naming.strategy", "table.naming.strategy", "column.naming.strategy")) {
            refuseUnless(
                    setting,
                    "io\\.debezium\\..*\\.Default\\w+NamingStrategy",
                    "Lading runs no naming class. Name tables with collection.name.format, and columns with lading.map.");
        }
        refuseUnless("collection.table.format", "\\$\\{table}", "Use collection.name.format with ${source.table}.");
        for (String setting : unused.keySet()) {
            if (setting.matches("(?i)hibernate\\.(connection\\..*(ssl|tls|store|cert).*|default_(schema|catalog))")) {
                refused.put(setting, "Lading does not use Hibernate. Say it in " + URL + ".");
            }
        }
        List<String> included = list("field.include.list");
        List<String> excluded = list("field.exclude.list");
        if (!included.isEmpty() && !excluded.isEmpty()) {
            refused.put("field.exclude.list", "Give either this or field.include.list.");
        }
        FieldFilter fields = new FieldFilter(included, excluded);
        return new JdbcRules(mode, keyMode, keyFields, deletes, fields, null, ValueRules.DEFAULT);
    }

    private JdbcRules confluent(Mode mode, KeyMode keyMode, List<String> keyFields, boolean deletes) {
        String format = table(TABLE_FORMATS.get(1));
        options = options.with(Option.FORMAT, "debezium-flat");
        if (!flag("auto.create")) {
            options = options.with(Option.NO_CREATE);
        }
        if (flag("auto.evolve")) {
            options = options.with(Option.EVOLVE);
        }
        refuseUnless("dialect.name", "(MySql|Generic)DatabaseDialect", "Lading writes to MySQL and MariaDB only.");
        refuseUnless("table.types", "(?i)(?!.*VIEW).*", "Lading writes to tables, not to views.");
        refuseUnless(
                "jdbc.credentials.provider.class",
                ".*\\.DefaultJdbcCredentialsProvider",
                "Lading runs no such class. Use one of the worker's config providers.");
        for (String setting : List.copyOf(unused.keySet())) {
            if (setting.startsWith(DRIVER_PREFIX)
                    && !CONNECTION_TUNING.matcher(setting).matches()) {
                driverOption(setting);
            }
        }
        ChronoUnit unit = switch (choice("timestamp.precision.mode", "microseconds", "nanoseconds", "milliseconds")) {
            case "nanoseconds" -> ChronoUnit.NANOS;
            case "milliseconds" -> ChronoUnit.MILLIS;
            default -> ChronoUnit.MICROS;
        };
        Set<String> timestampFields = Set.copyOf(list("timestamp.fields.list"));
        ValueRules valueRules = new ValueRules(flag("replace.null.with.default"), timestampFields, unit, hasZone());
        FieldFilter fields = new FieldFilter(list("fields.whitelist"), List.of());
        return new JdbcRules(mode, keyMode, keyFields, deletes, fields, format, valueRules);
    }

    private boolean hasZone() {
        copyIfGiven("db.timezone", Option.TIME_ZONE);
        try {
            String zone = options.value(Option.TIME_ZONE).orElse("UTC");
            return !zone.equalsIgnoreCase("UTC")
                    && !ZoneId.of(zone).normalized().equals(ZoneOffset.UTC);
        } catch (DateTimeException e) {
            refused.put("db.timezone", "It takes a zone such as Europe/Berlin.");
            return false;
        }
    }

    private void driverOption(String setting) {
        String name = setting.substring(DRIVER_PREFIX.length());
        String value = take(setting, "");
        try {
            Logins.checkSpelling(Options.NONE.with(Option.DRIVER_OPTION, name + "=" + value));
            options = options.plus(Option.DRIVER_OPTION, name + "=" + value);
        } catch (LadingException e) {
            refused.put(setting, SettingNames.render(e.message()));
        }
    }

    /** Returns the format without its database. */
    private String table(String setting) {
        String format = take(setting, TOPIC);
        // A dot within ${source.table} is no separator.
        List<String> parts = List.of(format.split("\\.(?![^{]*})", -1));
        if (parts.size() > 2 || (parts.size() == 2 && parts.get(0).contains("${"))) {
            refused.put(
                    setting,
                    "A connector writes to one database, so it takes TABLE or DATABASE.TABLE with a fixed DATABASE.");
        } else if (parts.size() == 2) {
            set(setting, Option.DATABASE, parts.get(0));
        }
        set(setting, Option.TABLE, parts.get(parts.size() - 1));
        return parts.get(parts.size() - 1);
    }

    private String keyModeSetting() {
        return spelledFor("primary.key.mode", "pk.mode");
    }

    private KeyMode keyMode() {
        String[] words = Arrays.stream(KeyMode.values())
                .map(mode -> mode.name().toLowerCase(Locale.ROOT))
                .toArray(String[]::new);
        return KeyMode.valueOf(choice(keyModeSetting(), words).toUpperCase(Locale.ROOT));
    }

    private List<String> key(KeyMode keyMode) {
        String setting = spelledFor("primary.key.fields", "pk.fields");
        List<String> fields =
                keyMode == KeyMode.NONE || (keyMode == KeyMode.KAFKA && isDebezium) ? List.of() : list(setting);
        if (keyMode == KeyMode.KAFKA) {
            fields = fields.isEmpty() ? KAFKA_KEY : fields;
            if (fields.size() != KAFKA_KEY.size()) {
                refused.put(setting, "It takes three names here: for the topic, the partition and the offset.");
                return List.of();
            }
            for (int index = 0; index < fields.size(); index++) {
                options = options.plus(Option.SET, fields.get(index) + "=" + KAFKA_KEY_VALUES.get(index));
            }
            options = options.plus(Option.TYPE, fields.get(0) + "=varchar(255)");
        }
        if (!fields.isEmpty()) {
            set(setting, Option.KEY, String.join(",", fields));
        }
        return fields;
    }

    private String spelledFor(String debeziums, String confluents) {
        return isDebezium ? debeziums : confluents;
    }

    private String take(String setting, String otherwise) {
        String value = unused.remove(setting);
        return value == null ? otherwise : value.strip();
    }

    private void copyIfGiven(String setting, Option option) {
        if (unused.containsKey(setting)) {
            set(setting, option, take(setting, ""));
        }
    }

    private void set(String setting, Option option, String value) {
        options = options.with(option, value);
        settingByOption.put(option, setting);
    }

    private List<String> list(String setting) {
        return Arrays.stream(take(setting, "").split(",", -1))
                .map(String::strip)
                .filter(entry -> !entry.isEmpty())
                .toList();
    }

    private boolean flag(String setting) {
        return choice(setting, "false", "true").equals("true");
    }

    /** The first word is the default. */
    private String choice(String setting, String... words) {
        String word = take(setting, words[0]).toLowerCase(Locale.ROOT);
        if (List.of(words).contains(word)) {
            return word;
        }
        refused.put(setting, "It takes one of " + String.join(", ", words) + ".");
        return words[0];
    }

    private void refuseUnless(String setting, String harmless, String reason) {
        String value = unused.get(setting);
        if (value != null && !value.strip().matches(harmless)) {
            refused.put(setting, reason);
        }
    }
}
