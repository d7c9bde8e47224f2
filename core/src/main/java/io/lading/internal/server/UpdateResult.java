package io.lading.internal.server;

/**
 * What the server said to a statement that changes rows.
 *
 * @param rows rows inserted, deleted, or found by an UPDATE
 * @param warningCount warnings and notes, counted up to 65,535
 */
public record UpdateResult(long rows, int warningCount) {}
