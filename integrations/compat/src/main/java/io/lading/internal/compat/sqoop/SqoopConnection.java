package io.lading.internal.compat.sqoop;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lading.WrongCallException;
import io.lading.internal.compat.JdbcUrls;
import io.lading.internal.compat.TranslatedJob;
import io.lading.internal.compat.TranslationContext;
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
record SqoopConnection(
        SqoopArguments arguments, HadoopConfiguration hadoop, TranslationContext context, TranslatedJob.Builder load) {
    private static final String ZONE = "(?i)(server|connection)?timezone";

    /** Lading settles these for each connection, and the rows come out the same. */
    private static final String WITHOUT_EFFECT = "(?i)allow(load)?localinfile|useaffectedrows|tcpkeepalive|usetimezone"
            + "|failoverreadonly|maxreconnects|initialtimeout|jdbccomplianttruncation|dontTrackOpenResources";

    /** @param database null for the URL's own */
    void translate(@Nullable String database) {
        Map<String, String> parameters = new LinkedHashMap<>();
        String url = arguments.value("--connect");
        if (url != null) {
            load.server(address(url, database));
            parameters.putAll(JdbcUrls.parameters(url));
        } else if (!context.namesServer()) {
            throw new WrongCallException("--connect is required.");
        }
        if (database != null && context.namesServer()) {
            throw new WrongCallException("--table names a database, and so does --to. Give --table the name alone.");
        }
        String user = arguments.value("--username");
        String password = password();
        if (user != null) {
            parameters.put("user", user);
            parameters.putIfAbsent(TranslatedJob.PASSWORD, "");
        }
        if (password != null) {
            parameters.put(TranslatedJob.PASSWORD, password);
        }
        parameters.putAll(parameterFile());
        parameters.forEach(this::parameter);
    }

    private static String address(String url, @Nullable String database) {
        if (!url.matches("(?is)jdbc:(mysql|mariadb)://.*")) {
            throw new WrongCallException("--connect must start with jdbc:mysql:// or jdbc:mariadb://.");
        }
        String address = url.split("\\?", 2)[0];
        return database == null ? address : JdbcUrls.withDatabase(address, database);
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
            arguments.refuseBoth("--password-file", other);
        }
        arguments.refuseBoth("--password-alias", "--password");
        arguments.refuseBoth("--password-alias", "-P");
        String file = arguments.value("--password-file");
        if (file != null) {
            String content = new String(hadoop.content(file), UTF_8);
            if (content.endsWith("\n")) {
                load.notice("The password file ends with a line break, which is part of the password, as in Sqoop.");
            }
            return content;
        }
        String alias = arguments.value("--password-alias");
        if (alias != null) {
            return new CredentialStores(hadoop, context.environment()).password(alias);
        }
        if (arguments.flag("-P")) {
            return context.askPassword();
        }
        if (arguments.has("--password")) {
            load.notice("Other users can see a password on the command line. Consider -P or --password-file.");
        }
        return arguments.value("--password");
    }

    private Map<String, String> parameterFile() {
        String file = arguments.value("--connection-param-file");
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
