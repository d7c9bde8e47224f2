package io.lading.internal.compat.hop;

import io.lading.RefusedException;
import io.lading.internal.compat.JsonValue;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Hop's variables. Of two values for a name, the later wins. */
final class HopVariables {
    private static final Pattern REFERENCE = Pattern.compile("\\$\\{([^}]*)}|%%([^%]+)%%");
    private static final Pattern HEX = Pattern.compile("\\$\\[(\\p{XDigit}{1,2}(?:, ?\\p{XDigit}{1,2})*+)]");
    private static final Pattern RESOLVER = Pattern.compile("#\\{[^:}]+:[^}]+}");
    private static final int MAX_DEPTH = 50;
    private static final int MAX_CHARACTERS = 1 << 20;

    private final Map<String, String> givenProperties;
    private final Map<String, String> values = new HashMap<>();
    private final Map<String, String> expanded = new HashMap<>();

    /** @param givenProperties the system properties that the user set for Hop */
    HopVariables(Map<String, String> givenProperties) {
        this.givenProperties = givenProperties;
        System.getProperties().stringPropertyNames().forEach(name -> set(name, System.getProperty(name, "")));
        givenProperties.forEach(this::set);
    }

    void set(String name, String value) {
        values.put(name, value);
        expanded.clear();
    }

    /** Takes the {@code variables} of a configuration file. */
    void setAll(JsonValue configuration) {
        configuration.get("variables").items().forEach(each -> set(each.text("name"), each.text("value")));
    }

    /** Empty if it is not set. */
    String get(String name) {
        return values.getOrDefault(name, "");
    }

    /** Empty unless the user set it: this JVM's own zone and charset never matter. */
    String givenProperty(String name) {
        return givenProperties.getOrDefault(name, "");
    }

    String resolve(XmlElement step, String... names) {
        return resolve(step.text(names), "<" + names[0] + ">");
    }

    /** @param place names the setting in a message, which never shows its text */
    String resolve(String text, String place) {
        String result = expand(text, place, 0);
        if (RESOLVER.matcher(result).find()) {
            throw new RefusedException(place + " asks a variable resolver with #{...}, which Lading does not"
                    + " support. Use ${NAME}, and give its value with -p.");
        }
        return HEX.matcher(result).replaceAll(match -> Matcher.quoteReplacement(characters(match.group(1))));
    }

    private String expand(String text, String place, int level) {
        StringBuilder result = new StringBuilder();
        Matcher reference = REFERENCE.matcher(text);
        while (reference.find()) {
            if (level == MAX_DEPTH || result.length() > MAX_CHARACTERS) {
                throw new RefusedException("The variables in " + place + " refer to each other without end.");
            }
            reference.appendReplacement(result, Matcher.quoteReplacement(valueOf(reference, place, level)));
        }
        return reference.appendTail(result).toString();
    }

    private String valueOf(MatchResult reference, String place, int level) {
        boolean braces = reference.group(1) != null;
        String name = reference.group(braces ? 1 : 2);
        String value = values.get(name);
        if (value == null) {
            if (!braces && place.equals(HopPasswords.PLACE)) {
                return reference.group();
            }
            throw new RefusedException(
                    place + " uses the variable " + name + ", which has no value. Give it with -p " + name + "=VALUE.");
        }
        String known = expanded.get(name);
        if (known == null) {
            known = expand(value, place, level + 1);
            expanded.put(name, known);
        }
        return known;
    }

    private static String characters(String codes) {
        StringBuilder characters = new StringBuilder();
        for (String code : codes.split(",", -1)) {
            characters.append((char) Integer.parseInt(code.strip(), 16));
        }
        return characters.toString();
    }
}
