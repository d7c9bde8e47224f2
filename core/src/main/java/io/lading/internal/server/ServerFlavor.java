package io.lading.internal.server;

/** Which of the two servers it is. */
public enum ServerFlavor {
    MARIADB,
    MYSQL;

    /** The variable that limits how long a statement runs. */
    String timeLimit() {
        return this == MARIADB ? "max_statement_time" : "max_execution_time";
    }
}
