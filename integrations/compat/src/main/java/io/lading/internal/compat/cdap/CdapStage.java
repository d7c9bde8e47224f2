package io.lading.internal.compat.cdap;

import io.lading.LadingException;
import io.lading.RefusedException;
import io.lading.internal.compat.JsonValue;
import io.lading.internal.compat.TranslatedJob;
import java.util.HashSet;
import java.util.Set;

/** A stage and its properties. It remembers which were read, so that no other is silently ignored. */
final class CdapStage {
    private final JsonValue stage;
    private final JsonValue plugin;
    private final CdapMacros macros;
    private final Set<String> read = new HashSet<>();

    CdapStage(JsonValue stage, CdapMacros macros) {
        this.stage = stage;
        this.plugin = stage.get("plugin");
        this.macros = macros;
    }

    String name() {
        return stage.text("name");
    }

    boolean is(String type, String name) {
        return plugin.text("type").equalsIgnoreCase(type) && plugin.text("name").equalsIgnoreCase(name);
    }

    /** The schema that the editor keeps beside the properties; empty if there is none. */
    String outputSchema() {
        JsonValue schemas = stage.get("outputSchema");
        String text = schemas.items().isEmpty()
                ? schemas.text()
                : schemas.items().get(0).text("schema");
        return macros.expand(text, "outputSchema", false);
    }

    /** A property that takes no macros; empty if it is missing. */
    String literal(String key) {
        read.add(key);
        JsonValue value = plugin.get("properties").get(key);
        if (value.text().isEmpty() && !value.isEmpty()) {
            throw invalid(key, "a string");
        }
        return value.text();
    }

    String text(String key) {
        return macros.expand(literal(key), key, false);
    }

    String text(String key, String fallback) {
        String text = text(key).strip();
        return text.isEmpty() ? fallback : text;
    }

    String required(String key) {
        String text = text(key).strip();
        if (text.isEmpty()) {
            throw new RefusedException("There is no " + key + " in " + this + ".");
        }
        return text;
    }

    /** A property that no output shows, and that may therefore come from the secure store. */
    String secret(String key) {
        return macros.expand(literal(key), key, true);
    }

    CdapMacros macros() {
        return macros;
    }

    boolean flag(String key) {
        String text = text(key, "false");
        if (!text.matches("(?i)true|false")) {
            throw invalid(key, "true or false");
        }
        return text.equalsIgnoreCase("true");
    }

    void reportWithoutEffect(TranslatedJob.Builder load, String... keys) {
        for (String key : keys) {
            read.add(key);
            JsonValue value = plugin.get("properties").get(key);
            if (!value.isEmpty() && !value.text().equals("false")) {
                load.withoutEffect(key);
            }
        }
    }

    void refuseUnread() {
        plugin.get("properties").members().forEach((key, value) -> {
            if (!read.contains(key) && !value.isEmpty() && !value.text().equals("false")) {
                throw unsupported("the property " + key);
            }
        });
    }

    LadingException unsupported(String what) {
        return new RefusedException("Lading does not support " + what + ", in " + this + ".");
    }

    LadingException invalid(String key, String expected) {
        return new RefusedException("In " + this + ", " + key + " must be " + expected + ".");
    }

    @Override
    public String toString() {
        return "stage \"" + name() + "\" (" + plugin.text("name") + ")";
    }
}
