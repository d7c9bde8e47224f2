package io.lading.testkit;

/** The servers that Lading is tested against. */
public enum ServerKind {
    MARIADB,
    MYSQL
}
