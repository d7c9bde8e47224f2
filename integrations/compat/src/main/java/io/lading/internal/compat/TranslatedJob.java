package io.lading.internal.compat;

import io.lading.Bill;
import io.lading.WrongCallException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * Another tool's job, as the arguments of {@code lading load}.
 *
 * @param options the values by option, such as {@code --table}, as they would be typed; a flag has none
 * @param secrets passwords, by the driver option that takes each; never to be printed
 * @param notices lines for standard error, before the load
 * @param closingLines the tool's own last lines for standard error, after a load that may have failed
 */
public record TranslatedJob(
        List<String> inputs,
        Map<String, List<String>> options,
        Map<String, String> secrets,
        List<String> notices,
        Function<Bill, List<String>> closingLines) {
    public static final String PASSWORD = "password";
    public static final String KEY_STORE_PASSWORD = "keyStorePassword";
    public static final String TRUST_STORE_PASSWORD = "trustStorePassword";

    /** The driver option of a job that makes no TLS choice: encrypted unless the server is local, and not verified. */
    public static final String UNVERIFIED_TLS = "verifyServerCertificate=false";

    public static Builder builder() {
        return new Builder();
    }

    @Override
    public String toString() {
        return "load " + inputs + " " + options;
    }

    /** Gathers a translation. */
    public static final class Builder {
        private static final Set<String> CHOOSE_TLS =
                Set.of("sslmode", "ssl-mode", "verifyservercertificate", "trustservercertificate");
        private static final Set<String> SWITCH_TLS = Set.of("usessl", "ssl");

        private final List<String> inputs = new ArrayList<>();
        private final Map<String, List<String>> options = new LinkedHashMap<>();
        private final Map<String, String> secrets = new LinkedHashMap<>();
        private final Set<String> withoutEffect = new LinkedHashSet<>();
        private final Set<String> notices = new LinkedHashSet<>();
        private Function<Bill, List<String>> closingLines = bill -> List.of();
        private boolean choosesTls;

        private Builder() {}

        public Builder input(String address) {
            inputs.add(address);
            return this;
        }

        public Builder flag(String option) {
            options.put(option, new ArrayList<>());
            return this;
        }

        /** Adds a value; call it again for an option that repeats. */
        public Builder option(String option, String value) {
            options.computeIfAbsent(option, name -> new ArrayList<>()).add(value);
            return this;
        }

        /** Adds {@code --delimiter}, {@code --quote} or the like, from the characters themselves; empty for none. */
        public Builder characters(String option, String characters) {
            StringBuilder typed = new StringBuilder();
            for (int index = 0; index < characters.length(); index++) {
                char c = characters.charAt(index);
                // Letters are spelled out too, since words such as "tab" have a meaning.
                boolean isPlain = c > ' ' && c != '\\' && c != 0x7F && !Character.isLetter(c);
                typed.append(isPlain ? String.valueOf(c) : String.format(Locale.ROOT, "\\u%04x", (int) c));
            }
            return option(option, characters.isEmpty() ? "none" : typed.toString());
        }

        /** Sets {@code --to}. The URL's parameters become driver options, and its passwords secrets. */
        public Builder server(String url) {
            String address = url.strip().split("\\?", 2)[0];
            int loginStart = address.indexOf("//") + 2;
            int loginEnd = address.lastIndexOf('@');
            int colon = address.indexOf(':', loginStart);
            if (colon >= 0 && colon < loginEnd) {
                secret(PASSWORD, JdbcUrls.decode(address.substring(colon + 1, loginEnd)));
                address = address.substring(0, colon) + address.substring(loginEnd);
            }
            option("--to", address);
            JdbcUrls.parameters(url).forEach(this::driverOption);
            return this;
        }

        /** Adds an option as either Connector/J spells it. One that holds a password becomes a secret. */
        public Builder driverOption(String name, String value) {
            String key = name.toLowerCase(Locale.ROOT);
            if (!name.matches("[\\w.-]+")) {
                throw new WrongCallException("A connection parameter's name is malformed. Write each as NAME=VALUE,"
                        + " and %3F for a ? in a URL's password.");
            }
            if (key.contains(PASSWORD)) {
                return secret(key.equals(PASSWORD) ? PASSWORD : name, value);
            }
            if (key.startsWith("autoreconnect")) {
                return withoutEffect(name);
            }
            choosesTls |= CHOOSE_TLS.contains(key) || (SWITCH_TLS.contains(key) && value.matches("(?i)false|no|off|0"));
            return option("--driver-option", name + "=" + value);
        }

        public Builder secret(String driverOption, String value) {
            secrets.put(driverOption, value);
            return this;
        }

        /** Names an option of the tool that means nothing here. All of them share one notice. */
        public Builder withoutEffect(String name) {
            withoutEffect.add(name);
            return this;
        }

        public Builder notice(String sentence) {
            notices.add(sentence);
            return this;
        }

        public Builder closingLines(Function<Bill, List<String>> lines) {
            closingLines = lines;
            return this;
        }

        public TranslatedJob build() {
            if (options.containsKey("--to") && !choosesTls && !options.containsKey("--ssl-mode")) {
                option("--driver-option", UNVERIFIED_TLS);
            }
            List<String> lines = new ArrayList<>();
            if (!withoutEffect.isEmpty()) {
                lines.add("No effect here: " + String.join(", ", withoutEffect) + ".");
            }
            lines.addAll(notices);
            return new TranslatedJob(
                    List.copyOf(inputs),
                    Collections.unmodifiableMap(options),
                    Collections.unmodifiableMap(secrets),
                    List.copyOf(lines),
                    closingLines);
        }
    }
}
