package io.lading.connect;

import io.lading.LadingException;
import io.lading.internal.server.Catalog;
import io.lading.internal.server.Grants;
import io.lading.internal.server.ServerException;
import io.lading.internal.server.Session;
import io.lading.internal.stream.writer.StreamJob;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.common.config.Config;
import org.apache.kafka.common.config.ConfigValue;

/** Checks a connector's settings, logs in with them, and offers the database's tables. It writes nothing. */
final class SettingsValidator {
    private final Map<String, ConfigValue> values = new LinkedHashMap<>();

    private SettingsValidator() {}

    static Config of(Map<String, String> given) {
        SettingsValidator validator = new SettingsValidator();
        for (ConfigValue value : SettingNames.definition().validate(given)) {
            // The settings' own check knows that a blank is no value, and words the rest better.
            value.errorMessages().clear();
            validator.values.put(value.name(), value);
        }
        try {
            validator.checkServer(new SinkSettings(given));
        } catch (SettingsException e) {
            e.reasons.forEach(validator::refuse);
        }
        return new Config(List.copyOf(validator.values.values()));
    }

    private void checkServer(SinkSettings settings) {
        StreamJob job = settings.job(false);
        try (Session session = Session.open(job.target())) {
            Catalog catalog = new Catalog(session, Grants.read(session));
            List<Object> tables = new ArrayList<>(catalog.tablesStartingWith(""));
            tables.removeAll(catalog.tablesStartingWith("_lading"));
            Stream.concat(Stream.of(SettingNames.TABLE), JdbcSettings.TABLE_FORMATS.stream())
                    .forEach(setting -> value(setting).recommendedValues(tables));
            String table = settings.reading.table();
            if (table != null && !table.contains("${") && !job.create() && !catalog.exists(table)) {
                refuse(
                        settings.tableSetting(),
                        "There is no table " + table + " in " + job.target().name()
                                + ", and the sink may not create it.");
            }
        } catch (ServerException e) {
            refuse(settings.urlSetting, String.valueOf(e.explained().getMessage()));
        } catch (LadingException e) {
            refuse(settings.urlSetting, String.valueOf(e.getMessage()));
        }
    }

    private void refuse(String setting, String reason) {
        // The worker's answer to a faulty configuration lists the reasons alone.
        value(setting).addErrorMessage(setting + ": " + SinkMessages.shown(reason));
    }

    private ConfigValue value(String setting) {
        return values.computeIfAbsent(setting, ConfigValue::new);
    }
}
