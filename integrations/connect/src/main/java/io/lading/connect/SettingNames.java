package io.lading.connect;

import io.lading.Message;
import io.lading.Option;
import io.lading.stream.ChangeStream;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.Importance;
import org.apache.kafka.common.config.ConfigDef.Width;

/** The sink's own settings: the options of {@code lading stream}, under a prefix. */
final class SettingNames {
    static final String PREFIX = "lading.";
    static final String TO = of(Option.TO);
    static final String TABLE = of(Option.TABLE);
    static final String PASSWORD = PREFIX + "password";
    static final String NAME = PREFIX + "name";

    /** Connect has its own ways for these, or they need a terminal. */
    private static final Set<Option> LEFT_OUT = EnumSet.of(
            Option.FOLLOW,
            Option.DATABASE,
            Option.MAX_REJECTS,
            Option.REJECTS,
            Option.AGAIN,
            Option.LOAD_ID,
            Option.LABEL);

    static final List<Option> OPTIONS = Arrays.stream(Option.values())
            .filter(ChangeStream::takes)
            .filter(option -> !LEFT_OUT.contains(option))
            .toList();

    private static final Set<Option> MAY_HOLD_PASSWORDS = EnumSet.of(Option.TO, Option.REPLICA, Option.DRIVER_OPTION);
    private static final Set<Option> COMMON =
            EnumSet.of(Option.TO, Option.USER, Option.TABLE, Option.MODE, Option.KEY, Option.FORMAT);

    private SettingNames() {}

    static String of(Option option) {
        return PREFIX + option.word();
    }

    /** One of Lading's messages, with its options spelled as settings. */
    static String render(Message message) {
        return message.render(use -> OPTIONS.contains(use.option())
                ? of(use.option()) + (use.value() == null ? "" : "=" + use.value())
                : use.toString());
    }

    static ConfigDef definition() {
        ConfigDef definition = new ConfigDef();
        for (Option option : OPTIONS) {
            ConfigDef.Type type = option.isFlag()
                    ? ConfigDef.Type.BOOLEAN
                    : MAY_HOLD_PASSWORDS.contains(option) ? ConfigDef.Type.PASSWORD : ConfigDef.Type.STRING;
            define(definition, of(option), type, COMMON.contains(option), option.group.heading, description(option));
        }
        define(
                definition,
                PASSWORD,
                ConfigDef.Type.PASSWORD,
                true,
                Option.Group.LOGIN.heading,
                "The account's password.");
        define(
                definition,
                NAME,
                ConfigDef.Type.STRING,
                false,
                Option.Group.WRITING.heading,
                "The name under which the database keeps the offsets. Default: the connector's.");
        String group = "From a Debezium or Confluent JDBC sink";
        define(
                definition,
                JdbcSettings.URL,
                ConfigDef.Type.PASSWORD,
                false,
                group,
                "In place of " + TO + ", it has that sink's settings and defaults hold.");
        define(definition, JdbcSettings.PASSWORD, ConfigDef.Type.PASSWORD, false, group, "The account's password.");
        for (String format : JdbcSettings.TABLE_FORMATS) {
            define(definition, format, ConfigDef.Type.STRING, false, group, "The table. Default: ${topic}.");
        }
        return definition;
    }

    private static void define(
            ConfigDef definition, String name, ConfigDef.Type type, boolean common, String group, String description) {
        definition.define(
                name,
                type,
                null,
                common ? Importance.HIGH : Importance.LOW,
                description,
                group,
                definition.names().size(),
                Width.LONG,
                name);
    }

    private static String description(Option option) {
        return switch (option) {
            case TO -> "The database: mysql://host[:port]/db, mariadb://... or a JDBC URL.";
            case TABLE ->
                "The table, in which ${topic} and ${source.table} stand for parts of the record. Default: ${topic}.";
            case MODE -> "upsert (default) mirrors the source, deletes included; insert appends every record.";
            case FORMAT -> "auto (default), debezium, debezium-flat, maxwell, canal or jsonl.";
            case KEY -> "The columns that match rows. Default: the record's key, or the primary key.";
            case SET -> "COLUMN=VALUE: a constant, @operation, @topic, @partition, @position, @now or @source.NAME.";
            case ALLOW ->
                "Continue despite these risks: skipped-truncate, duplicate-keys, at-least-once, lost-records.";
            case THREADS -> "The most connections that one task writes with.";
            case MEMORY -> "Memory for one task's batches. Default: a share of a quarter of the worker's heap.";
            default -> (option.isFlag() ? "" : option.label + ": ") + option.description;
        };
    }
}
