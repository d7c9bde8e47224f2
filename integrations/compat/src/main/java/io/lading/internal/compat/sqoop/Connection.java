package io.lading.internal.compat.sqoop;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lading.WrongCallException;
import io.lading.internal.compat.Addresses;
import io.lading.internal.compat.Caller;
import io.lading.internal.compat.Translation;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Translates the server, the account and the driver's options. */
record Connection(CommandLine line, Hadoop hadoop, Caller caller, Translation.Builder load) {
    private static final String ZONE = "(?i)(server|connection)?timezone";

    /** Lading settles these for each connection, and the rows come out the same. */
    private static final String WITHOUT_EFFECT = "(?i)allow(load)?localinfile|useaffectedrows|tcpkeepalive|usetimezone"
            + "|failoverreadonly|maxreconnects|initialtimeout|jdbccomplianttruncation|dontTrackOpenResources";

    /** @param database null for the URL's own */
    void translate(@Nullable String database) {
        Map<String, String> parameters = new LinkedHashMap<>();
        String url = line.value("--connect");
        if (url != null) {
            load.server(address(url, database));
            parameters.putAll(Addresses.parameters(url));
        } else if (!caller.namesServer()) {
            throw new WrongCallException("--connect is required.");
        }
        if (database != null && caller.namesServer()) {
            throw new WrongCallException("--table names a database, and so does --to. Give --table the name alone.");
        }
        String user = line.value("--username");
        String password = password();
        if (user != null) {
            parameters.put("user", user);
            parameters.putIfAbsent(Translation.PASSWORD, "");
        }
        if (password != null) {
            parameters.put(Translation.PASSWORD, password);
        }
        parameters.putAll(parameterFile());
        parameters.forEach(this::parameter);
    }

    private static String address(String url, @Nullable String database) {
        if (!url.matches("(?is)jdbc:(mysql|mariadb)://.*")) {
            throw new WrongCallException("--connect must start with jdbc:mysql:// or jdbc:mariadb://.");
        }
        String address = url.split("\\?", 2)[0];
        return database == null ? address : Addresses.withDatabase(address, database);
    }

    private void parameter(String name, String value) {
        if (name.equals("user")) {
            load.option("--user", value);
        } else if (name.matches(ZONE) && !value.matches("(?i)local|server|auto|disabled")) {
            load.option("--time-zone", value);
        } else if (name.matches(ZONE) || name.matches(WITHOUT_EFFECT)) {
            load.withoutEffect(name);
        } else {
            load.driverOption(name, value);
        }
    }

    private @Nullable String password() {
        for (String other : List.of("--password", "-P", "--password-alias")) {
            line.refuseBoth("--password-file", other);
        }
        line.refuseBoth("--password-alias", "--password");
        line.refuseBoth("--password-alias", "-P");
        String file = line.value("--password-file");
        if (file != null) {
            String content = new String(hadoop.content(file), UTF_8);
            if (content.endsWith("\n")) {
                load.notice("The password file ends with a line break, which is part of the password, as in Sqoop.");
            }
            return content;
        }
        String alias = line.value("--password-alias");
        if (alias != null) {
            return new CredentialStores(hadoop, caller.environment()).password(alias);
        }
        if (line.flag("-P")) {
            return caller.askPassword();
        }
        if (line.has("--password")) {
            load.notice("Other users can see a password on the command line. Consider -P or --password-file.");
        }
        return line.value("--password");
    }

    private Map<String, String> parameterFile() {
        String file = line.value("--connection-param-file");
        Properties properties = new Properties();
        if (file != null) {
            try (InputStream stream = Files.newInputStream(Path.of(file))) {
                properties.load(stream);
            } catch (IOException | IllegalArgumentException e) {
                throw new WrongCallException("Cannot read " + file + " as a Java properties file.");
            }
        }
        Map<String, String> parameters = new LinkedHashMap<>();
        new TreeSet<>(properties.stringPropertyNames())
                .forEach(name -> parameters.put(name, properties.getProperty(name)));
        return parameters;
    }
}
