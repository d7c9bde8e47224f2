package io.lading.internal.server.login;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** The login settings from all places, as layers: an earlier layer overrides a later one. */
final class MergedLoginSettings implements Serializable {
    private static final long serialVersionUID = 1L;

    private final List<LoginSettings> layers;

    MergedLoginSettings(LoginSettings... layers) {
        this.layers = List.of(layers);
    }

    @Nullable
    String get(LoginSetting setting) {
        return firstWith(setting, setting).get(setting);
    }

    String get(LoginSetting setting, String fallback) {
        String value = get(setting);
        return value == null ? fallback : value;
    }

    /** The layer that decides between two ways to say one thing; an empty one if neither is used. */
    LoginSettings firstWith(LoginSetting one, LoginSetting other) {
        for (LoginSettings layer : layers) {
            if (layer.has(one) || layer.has(other)) {
                return layer;
            }
        }
        return new LoginSettings();
    }

    Properties driverProperties() {
        Properties properties = new Properties();
        for (int i = layers.size() - 1; i >= 0; i--) {
            properties.putAll(layers.get(i).driverProperties);
        }
        return properties;
    }

    /** Every layer's statements, the strongest layer's last. */
    List<String> initSql() {
        List<String> statements = new ArrayList<>();
        for (LoginSettings layer : layers) {
            statements.addAll(0, layer.initSql);
        }
        return List.copyOf(statements);
    }

    /** The modes to connect with: the second, if any, is for a server that will not have the first. */
    List<SslMode> sslModes(boolean onThisMachine) {
        SslMode floor = SslMode.DISABLED;
        for (LoginSettings layer : layers) {
            SslMode named = layer.sslMode();
            if (named == SslMode.DISABLED && floor == SslMode.DISABLED) {
                return List.of(SslMode.DISABLED);
            }
            floor = floor.atLeast(layer.sslFloor());
            if (named != null && named != SslMode.DISABLED) {
                // Turning verification off does not ask for plain text; only naming the mode does.
                boolean mayBePlain = onThisMachine || layer.has(LoginSetting.SSL_MODE);
                SslMode mode = named.atLeast(floor).atLeast(mayBePlain ? SslMode.PREFERRED : SslMode.REQUIRED);
                return mode == SslMode.PREFERRED ? List.of(mode, SslMode.DISABLED) : List.of(mode);
            }
        }
        if (!onThisMachine) {
            return List.of(SslMode.VERIFY_IDENTITY);
        }
        return floor == SslMode.DISABLED ? List.of(SslMode.DISABLED, SslMode.REQUIRED) : List.of(floor);
    }
}
