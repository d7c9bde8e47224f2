package io.lading.internal.compat.sqoop;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lading.RefusedException;
import io.lading.WrongCallException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.security.GeneralSecurityException;
import java.security.Key;
import java.security.KeyStore;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Looks a password up in the key stores that {@code hadoop credential create} writes. */
record CredentialStores(HadoopConfiguration hadoop, Map<String, String> environment) {
    private static final String PROVIDERS = "hadoop.security.credential.provider.path";
    private static final String PASSWORD_FILE = "hadoop.security.credstore.java-keystore-provider.password-file";
    private static final String PASSWORD_VARIABLE = "HADOOP_CREDSTORE_PASSWORD";
    private static final Pattern PROVIDER = Pattern.compile("(?:local)?jceks://(\\w+)(?:@([^/]*))?(/.*)");

    String password(String alias) {
        for (String provider : Objects.toString(hadoop.setting(PROVIDERS), "").split(",", -1)) {
            Key key = provider.isBlank() ? null : find(alias, provider.strip());
            if (key != null) {
                return new String(key.getEncoded(), UTF_8);
            }
        }
        String inClearText = hadoop.setting(alias);
        if (inClearText == null) {
            throw new WrongCallException("--password-alias " + alias + " is in no store that " + PROVIDERS + " names.");
        }
        return inClearText;
    }

    private @Nullable Key find(String alias, String provider) {
        Matcher parts = PROVIDER.matcher(provider);
        if (!parts.matches()) {
            throw new RefusedException(
                    PROVIDERS + " names a provider other than jceks:// and localjceks://. Use --password-file.");
        }
        byte[] content = hadoop.content(parts.group(1) + "://" + Objects.toString(parts.group(2), "") + parts.group(3));
        try {
            char[] password = storePassword().toCharArray();
            KeyStore store = KeyStore.getInstance("jceks");
            store.load(new ByteArrayInputStream(content), password);
            return store.getKey(alias, password);
        } catch (IOException | GeneralSecurityException e) {
            throw new RefusedException("Cannot open " + provider + ": " + e.getMessage() + ". If the store has a"
                    + " password, set " + PASSWORD_VARIABLE + ".");
        }
    }

    private String storePassword() throws IOException {
        String file = hadoop.setting(PASSWORD_FILE);
        String given = environment.get(PASSWORD_VARIABLE);
        return given != null
                ? given
                : file == null
                        ? "none"
                        : Files.readString(hadoop.settingsFolder().resolve(file))
                                .trim();
    }
}
