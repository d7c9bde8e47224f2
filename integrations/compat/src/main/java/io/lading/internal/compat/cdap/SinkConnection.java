package io.lading.internal.compat.cdap;

import io.lading.internal.compat.JdbcUrls;
import io.lading.internal.compat.JobFiles;
import io.lading.internal.compat.TranslatedJob;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** The sink's server, account and TLS. Its own properties overrule the same names among its connection arguments. */
final class SinkConnection {
    private static final String ARGUMENTS = "connectionArguments";

    private final CdapStage stage;
    private final boolean mysql;
    private final Map<String, String> arguments = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    SinkConnection(CdapStage stage) {
        this.stage = stage;
        mysql = stage.is("batchsink", "Mysql");
    }

    void translate(TranslatedJob.Builder load) {
        if (stage.flag("useConnection")) {
            throw stage.unsupported("useConnection, since a saved connection is not in the export");
        }
        readArguments();
        String database = stage.required("database");
        load.server(JdbcUrls.url(
                stage.text("host", "localhost"), stage.text("port", "3306"), stage.text("dbSchemaName", database)));
        stage.reportWithoutEffect(
                load, "jdbcPluginName", "autoReconnect", "sqlMode", "useAnsiQuotes", "transactionIsolationLevel");
        String user = stage.text("user", "");
        if (!user.isEmpty()) {
            arguments.remove("user");
            load.option("--user", user);
        }
        overrule(TranslatedJob.PASSWORD, stage.secret("password"));
        if (!stage.literal("useCompression").isEmpty()) {
            arguments.remove("useCompression");
        }
        if (stage.flag("useCompression")) {
            load.flag("--compress");
        }
        translateTls(load);
        arguments.forEach(load::driverOption);
    }

    /** They are cut before a secret is put in, so that it may hold any character. */
    private void readArguments() {
        String text = stage.literal(ARGUMENTS);
        String list = text.contains("secure(") ? text : stage.text(ARGUMENTS);
        for (String pair : list.isBlank() ? new String[0] : list.split(";", -1)) {
            String[] nameAndValue = pair.split("=", -1);
            if (nameAndValue.length != 2 || nameAndValue[0].isBlank()) {
                throw stage.invalid(ARGUMENTS, "written as k1=v1;k2=v2, with one = in each pair and no ; at the end");
            }
            String name = nameAndValue[0].strip();
            boolean hidden = name.toLowerCase(Locale.ROOT).contains(TranslatedJob.PASSWORD);
            arguments.put(name, stage.macros().expand(nameAndValue[1].strip(), ARGUMENTS, hidden));
        }
    }

    private void translateTls(TranslatedJob.Builder load) {
        String keys = mysql ? "clientCertificateKeyStore" : "keyStore";
        String trust = mysql ? "trustCertificateKeyStore" : "trustStore";
        String url = mysql ? "Url" : "";
        String choice = stage.text("useSSL", "If available");
        switch (choice) {
            case "Yes" -> chooseMode(requiredMode(), load);
            case "No" -> {
                chooseMode("DISABLED", load);
                stage.reportWithoutEffect(load, keys + url, keys + "Password", trust + url, trust + "Password");
                return;
            }
            case "If available" -> {}
            default -> throw stage.invalid("useSSL", "Yes, No or If available, not \"" + choice + "\"");
        }
        store(keys + url, keys + "Password", "--key-store", load);
        store(trust + url, trust + "Password", "--trust-store", load);
    }

    /** What each sink's driver makes of Yes. */
    private String requiredMode() {
        String named = arguments.getOrDefault("sslMode", "");
        if (named.matches("(?i)verify.*|required|trust")) {
            return named;
        }
        if (mysql) {
            return isOn("verifyServerCertificate") ? "VERIFY_CA" : "REQUIRED";
        }
        return isOn("trustServerCertificate")
                ? "REQUIRED"
                : isOn("disableSslHostnameVerification") ? "VERIFY_CA" : "VERIFY_IDENTITY";
    }

    private void chooseMode(String mode, TranslatedJob.Builder load) {
        arguments
                .keySet()
                .removeIf(
                        name -> name.matches(
                                "(?i)useSSL|requireSSL|sslMode|(verify|trust)ServerCertificate|disableSslHostnameVerification"));
        load.option("--ssl-mode", mode);
    }

    private void store(String key, String passwordKey, String option, TranslatedJob.Builder load) {
        String path = JobFiles.withoutFileScheme(stage.text(key, ""));
        if (JobFiles.isRemote(path)) {
            throw stage.unsupported("a " + key + " that is no file on this machine");
        }
        if (!path.isEmpty()) {
            arguments.remove(key);
            load.option(option, path);
        }
        // CDAP expands no macro here, so a password that only looks like one stays as it is.
        String password = stage.literal(passwordKey);
        overrule(passwordKey, password.matches("\\$\\{.+}") ? stage.secret(passwordKey) : password);
    }

    private void overrule(String argument, String value) {
        if (!value.isEmpty()) {
            arguments.put(argument, value);
        }
    }

    private boolean isOn(String argument) {
        return arguments.getOrDefault(argument, "").equalsIgnoreCase("true");
    }
}
