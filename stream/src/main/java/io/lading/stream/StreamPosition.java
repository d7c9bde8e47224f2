package io.lading.stream;

/**
 * How far a partition has been applied.
 *
 * @param offset where to read on
 * @param mark that of the last event
 */
public record StreamPosition(long offset, String mark) {}
