package io.lading.internal.server.login;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** All that is said about a login. An earlier source overrules a later one. */
final class MergedLoginSettings implements Serializable {
    private static final long serialVersionUID = 1L;

    private final List<LoginSettings> sources;

    MergedLoginSettings(LoginSettings... sources) {
        this.sources = List.of(sources);
    }

    @Nullable
    String get(LoginSetting setting) {
        return firstWith(setting, setting).get(setting);
    }

    String get(LoginSetting setting, String fallback) {
        String value = get(setting);
        return value == null ? fallback : value;
    }

    /** The source that decides between two ways to say one thing; an empty one if neither is used. */
    LoginSettings firstWith(LoginSetting one, LoginSetting other) {
        for (LoginSettings source : sources) {
            if (source.has(one) || source.has(other)) {
                return source;
            }
        }
        return new LoginSettings();
    }

    Properties driverProperties() {
        Properties properties = new Properties();
        for (int i = sources.size() - 1; i >= 0; i--) {
            properties.putAll(sources.get(i).driverProperties);
        }
        return properties;
    }

    /** Every source's statements, the strongest source's last. */
    List<String> initSql() {
        List<String> statements = new ArrayList<>();
        for (LoginSettings source : sources) {
            statements.addAll(0, source.initSql);
        }
        return List.copyOf(statements);
    }

    /** The modes to connect with: the second, if any, is for a server that will not have the first. */
    List<SslMode> sslModes(boolean onThisMachine) {
        SslMode floor = SslMode.DISABLED;
        for (LoginSettings source : sources) {
            SslMode named = source.sslMode();
            if (named == SslMode.DISABLED && floor == SslMode.DISABLED) {
                return List.of(SslMode.DISABLED);
            }
            floor = floor.atLeast(source.sslFloor());
            if (named != null && named != SslMode.DISABLED) {
                // Turning verification off does not ask for plain text; only naming the mode does.
                boolean mayBePlain = onThisMachine || source.has(LoginSetting.SSL_MODE);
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
