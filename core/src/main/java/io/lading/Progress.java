package io.lading;

import org.jspecify.annotations.Nullable;

/**
 * How far a job has come within one step.
 *
 * @param table null if the job leaves the table's name to its file
 * @param done in the step's own units
 * @param total the step's size in the same units; 0 if it is unknown
 * @param rows those that the step has handled
 */
public record Progress(@Nullable String table, Step step, long done, long total, long rows) {}
