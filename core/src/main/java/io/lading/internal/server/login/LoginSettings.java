package io.lading.internal.server.login;

import io.lading.WrongCallException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What one place, such as the URL or an option file, says about a login. */
final class LoginSettings implements Serializable {
    private static final long serialVersionUID = 1L;

    final Map<String, String> driverProperties = new LinkedHashMap<>();
    final List<String> initSql = new ArrayList<>();
    private final Map<LoginSetting, String> values = new EnumMap<>(LoginSetting.class);

    /** Reads a switch; one with no value is on. */
    static boolean isOn(String name, String value) {
        return switch (value.toLowerCase(Locale.ROOT)) {
            case "", "1", "true", "yes", "on" -> true;
            case "0", "false", "no", "off" -> false;
            default -> throw new WrongCallException("The connection option " + name + " takes true or false.");
        };
    }

    void set(LoginSetting setting, @Nullable String value) {
        if (value != null) {
            values.put(setting, value);
        }
    }

    @Nullable
    String get(LoginSetting setting) {
        return values.get(setting);
    }

    boolean has(LoginSetting setting) {
        return values.containsKey(setting);
    }

    /** The mode that these settings name, if any. */
    @Nullable
    SslMode sslMode() {
        String name = get(LoginSetting.SSL_MODE);
        if (name == null && "false".equals(get(LoginSetting.SSL))) {
            return SslMode.DISABLED;
        }
        name = name == null ? get(LoginSetting.IMPLIED_SSL_MODE) : name;
        return name == null ? null : SslMode.parse(name);
    }

    /** The weakest mode under which these certificates and switches have an effect. */
    SslMode sslFloor() {
        if (has(LoginSetting.SSL_CA) || has(LoginSetting.TRUST_STORE)) {
            return SslMode.VERIFY_CA;
        }
        boolean encrypts =
                has(LoginSetting.SSL_CERT) || has(LoginSetting.KEY_STORE) || "true".equals(get(LoginSetting.SSL));
        return encrypts ? SslMode.REQUIRED : SslMode.DISABLED;
    }
}
