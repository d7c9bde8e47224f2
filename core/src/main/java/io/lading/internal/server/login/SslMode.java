package io.lading.internal.server.login;

import io.lading.Message;
import io.lading.Option;
import io.lading.WrongCallException;
import java.util.Locale;

/** The mysql client's TLS modes, from weakest to strongest. */
enum SslMode {
    DISABLED("disable"),
    PREFERRED("trust"),
    REQUIRED("trust"),
    VERIFY_CA("verify-ca"),
    VERIFY_IDENTITY("verify-full");

    private final String driverName;

    SslMode(String driverName) {
        this.driverName = driverName;
    }

    /** Reads the mysql client's names and the driver's. */
    static SslMode parse(String name) {
        return switch (name.toUpperCase(Locale.ROOT).replace('-', '_')) {
            case "DISABLED", "DISABLE" -> DISABLED;
            case "PREFERRED" -> PREFERRED;
            case "REQUIRED", "TRUST" -> REQUIRED;
            case "VERIFY_CA" -> VERIFY_CA;
            case "VERIFY_IDENTITY", "VERIFY_FULL" -> VERIFY_IDENTITY;
            default ->
                throw new WrongCallException(Message.of(
                        Option.SSL_MODE, " takes DISABLED, PREFERRED, REQUIRED, VERIFY_CA or VERIFY_IDENTITY."));
        };
    }

    String driverName() {
        return driverName;
    }

    boolean verifies() {
        return this == VERIFY_CA || this == VERIFY_IDENTITY;
    }

    SslMode atLeast(SslMode floor) {
        return compareTo(floor) >= 0 ? this : floor;
    }
}
